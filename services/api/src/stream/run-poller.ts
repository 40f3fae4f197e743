import { poll, type Poller } from '@agent-center/runtime';
import {
  allows,
  countRunsByFleet,
  type Database,
  type FleetRunCounts,
  type Grant,
  readRunRevisions,
  sumRunCounts,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { runsChanged } from './frames.ts';

/** Each event makes a client fetch again, so this is also the least time between two. */
const POLL_MS = 750;
/** A failed run leaves the counts by time alone, so every fleet counts as changed this often. */
const RECOUNT_MS = 60_000;

interface Stream {
  readonly reader: Reader;
  /** Returns false if it cannot take the event now. */
  notify(frame: string): boolean;
}

type CountedFleet = FleetRunCounts & { revision: string };

interface RunsEvent {
  /** It differs from the one before if any of the reader's fleets has changed. */
  tag: string;
  frame: string;
}

function unionOf(grants: readonly Grant[]): Grant {
  return grants.includes('all') ? 'all' : [...new Set(grants.flat())];
}

/**
 * Tells streams that the runs of their fleets have changed. It compares what each stream was last told with the
 * present, so a stream that is slow or new misses nothing.
 */
export class RunPoller {
  readonly #toldTags = new Map<Stream, string | undefined>();
  readonly #poller: Poller;
  #fleets = new Map<string, CountedFleet>();

  constructor(
    private readonly db: Database,
    onError: (error: unknown) => void,
  ) {
    this.#poller = poll(() => this.#tell(), { everyMs: POLL_MS, onError });
  }

  add(stream: Stream): void {
    this.#toldTags.set(stream, undefined);
  }

  remove(stream: Stream): void {
    this.#toldTags.delete(stream);
  }

  stop(): Promise<void> {
    return this.#poller.stop();
  }

  async #tell(): Promise<undefined> {
    const streams = [...this.#toldTags.keys()];
    if (streams.length === 0) return;
    await this.#recount(unionOf(streams.map(({ reader }) => reader.grant)));

    const events = new Map<string, RunsEvent>();
    for (const stream of streams.filter((each) => this.#toldTags.has(each))) {
      const key = JSON.stringify(stream.reader.grant);
      const event = events.get(key) ?? this.#eventFor(stream.reader.grant);
      events.set(key, event);
      if (event.tag !== this.#toldTags.get(stream) && stream.notify(event.frame))
        this.#toldTags.set(stream, event.tag);
    }
  }

  /** Revisions are read before counts, so that a change between the two is counted again the next time. */
  async #recount(grant: Grant): Promise<void> {
    const now = new Date();
    const stored = await readRunRevisions(this.db, grant);
    const revisionOf = (fleet: string): string =>
      `${stored.get(fleet)}.${Math.floor(now.getTime() / RECOUNT_MS)}`;

    const fleets = new Map(
      [...this.#fleets].filter(([fleet, { revision }]) => revision === revisionOf(fleet)),
    );
    const changed = [...stored.keys()].filter((fleet) => !fleets.has(fleet));
    const counted = changed.length > 0 ? await countRunsByFleet(this.db, { grant: changed }, now) : [];
    for (const each of counted) fleets.set(each.fleet, { ...each, revision: revisionOf(each.fleet) });
    this.#fleets = fleets;
  }

  #eventFor(grant: Grant): RunsEvent {
    const fleets = [...this.#fleets.values()].filter(({ fleet }) => allows(grant, fleet));
    const revisions = fleets.map(({ fleet, revision }) => `${fleet} ${revision}`);
    return { tag: revisions.sort().join(), frame: runsChanged(sumRunCounts(fleets)) };
  }
}
