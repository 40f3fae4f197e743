import type { Card, StreamEvents } from '@agent-center/contracts';
import { allows, countsIn, type FeedChanges, type Grant, scopesOf, stateCountsIn } from '@agent-center/store';

/** Where a stream is in the feed. */
export interface Cursor {
  epoch: string;
  version: number;
}

/** An id that is not ours gives a cursor that matches no database, and so a reset. */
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

/** Turns one read of the feed into what each stream is owed. Streams in the same place share their bytes. */
export class Frames {
  readonly now: Cursor;
  readonly #cards = new Map<Card, string>();
  readonly #chunks = new Map<string, Buffer>();

  constructor(private readonly changes: FeedChanges) {
    this.now = { epoch: changes.epoch, version: changes.version };
  }

  /** Empty if nothing that the grant allows has changed. `cursor` is undefined for a stream that starts afresh. */
  after(cursor: Cursor | undefined, grant: Grant, isFirst: boolean): Buffer {
    const key = `${cursor?.epoch} ${cursor?.version} ${isFirst} ${JSON.stringify(grant)}`;
    const chunk = this.#chunks.get(key) ?? Buffer.from(this.#render(cursor, grant, isFirst));
    this.#chunks.set(key, chunk);
    return chunk;
  }

  /** Whether the stream is owed something that these changes cannot tell: too much, or a deletion. */
  needsReset(cursor: Cursor, grant: Grant): boolean {
    const { epoch, version, horizon, fleets } = this.changes;
    if (cursor.epoch !== epoch || cursor.version > version) return true;
    return fleets.some(
      (fleet) =>
        fleet.version > cursor.version &&
        allows(grant, fleet.name) &&
        cursor.version < Math.max(horizon, fleet.reset_version),
    );
  }

  #render(cursor: Cursor | undefined, grant: Grant, isFirst: boolean): string {
    if (!cursor) return this.#counts(grant, this.now);
    const news = this.#news(cursor, grant);
    // A resumed stream's first counts has no id, or a client cut off right after it would skip the news.
    if (isFirst) return this.#counts(grant, news ? undefined : this.now) + news;
    return news && news + this.#counts(grant, this.now);
  }

  #news(cursor: Cursor, grant: Grant): string {
    if (this.needsReset(cursor, grant)) return frame('reset', {}, this.now);
    return this.changes.cards
      .filter((card) => card.version > cursor.version && allows(grant, card.fleet))
      .map((card) => this.#notification(card))
      .join('');
  }

  #notification(card: Card): string {
    const text =
      this.#cards.get(card) ?? frame('notification', card, { epoch: this.now.epoch, version: card.version });
    this.#cards.set(card, text);
    return text;
  }

  #counts(grant: Grant, at: Cursor | undefined): string {
    const scopes = scopesOf(grant);
    const tallies = this.changes.tallies.filter(({ scope }) => scopes.includes(scope));
    return frame('counts', countsIn('open', tallies), at) + frame('states', stateCountsIn(tallies));
  }
}
