import type { Card, RunCounts, StreamEvents } from '@agent-center/contracts';
import { allows, countsIn, type FeedChanges, type Grant, stateCountsIn } from '@agent-center/store';
import type { Cursor, Step } from './steps.ts';

/** A malformed id gives a cursor with an empty epoch, which no database knows, so its stream gets a reset. */
export function parseEventId(id: string): Cursor {
  const [, epoch = '', version = '0'] = /^(\w+)-(\d{1,15})$/.exec(id.trim()) ?? [];
  return { epoch, version: Number(version) };
}

function frame<Event extends keyof StreamEvents>(
  event: Event,
  data: StreamEvents[Event],
  at?: Cursor,
): string {
  return `${at ? `id: ${at.epoch}-${at.version}\n` : ''}event: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
}

export const CHANNELS_CHANGED = frame('channels', {});

export const runsChanged = (counts: RunCounts): string => frame('runs', counts);

export const timelinesChanged = (noted: string[]): string => frame('timelines', { noted });

/**
 * The `notification` events that one grant allows, oldest first. They are serialised once, and each stream is
 * sent the part that comes after its cursor.
 */
interface RenderedEvents {
  bytes: Buffer;
  starts: { version: number; offset: number }[];
}

/** Turns one load of cards into the events for each stream. */
export class Frames {
  readonly #renderedByGrant = new Map<string, RenderedEvents>();

  constructor(
    private readonly changes: FeedChanges,
    private readonly cards: readonly Card[],
  ) {}

  /** Returns the events that take a stream through its step, or none if nothing in its fleets has changed. */
  eventsFor(step: Step, grant: Grant, isFirst: boolean): (Buffer | string)[] {
    const missed = step.reset ? frame('reset', step.reset, step.to) : this.#notifications(step, grant);
    if (!missed) return isFirst ? [this.#counts(grant, step.to)] : [];
    // The first `counts` event of a resumed stream has no id. If it had one, a client that was cut off right
    // after it would resume from the present, and skip the events that it had missed.
    return isFirst ? [this.#counts(grant, undefined), missed] : [missed, this.#counts(grant, step.to)];
  }

  #notifications({ missed: [oldest] }: Step, grant: Grant): Buffer | undefined {
    if (oldest === undefined) return undefined;
    const key = JSON.stringify(grant);
    const rendered = this.#renderedByGrant.get(key) ?? this.#render(grant);
    this.#renderedByGrant.set(key, rendered);
    const first = rendered.starts.find(({ version }) => version >= oldest);
    return first && rendered.bytes.subarray(first.offset);
  }

  #render(grant: Grant): RenderedEvents {
    const frames: Buffer[] = [];
    const starts: RenderedEvents['starts'] = [];
    let offset = 0;
    for (const card of this.cards) {
      if (!allows(grant, card.fleet)) continue;
      const bytes = Buffer.from(
        frame('notification', card, { epoch: this.changes.now.epoch, version: card.version }),
      );
      frames.push(bytes);
      starts.push({ version: card.version, offset });
      offset += bytes.length;
    }
    return { bytes: Buffer.concat(frames), starts };
  }

  #counts(grant: Grant, at: Cursor | undefined): string {
    const { tallies } = this.changes;
    return (
      frame('counts', countsIn(tallies, grant, 'open'), at) + frame('states', stateCountsIn(tallies, grant))
    );
  }
}
