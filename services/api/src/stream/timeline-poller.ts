import { poll, type Poller } from '@agent-center/runtime';
import { allows, type Database, readNewEntries, type Snapshot } from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { timelinesChanged } from './frames.ts';

const POLL_MS = 500;

interface Stream {
  readonly reader: Reader;
  /** Returns false if it cannot take the event now. */
  notify(frame: string): boolean;
}

/** Tells streams of the timeline entries that come with no change to a card, such as pings and a blocker's notes. */
export class TimelinePoller {
  /** What each stream has yet to be told, if anything: the causes of the blockers that have new notes. */
  readonly #untold = new Map<Stream, Set<string> | undefined>();
  readonly #poller: Poller;
  #snapshot: Snapshot | undefined;

  constructor(
    private readonly db: Database,
    onError: (error: unknown) => void,
  ) {
    this.#poller = poll(() => this.#tell(), { everyMs: POLL_MS, onError });
  }

  /** A new stream is told once in any case, since entries may have come while it was away. */
  add(stream: Stream): void {
    this.#untold.set(stream, new Set());
  }

  remove(stream: Stream): void {
    this.#untold.delete(stream);
  }

  stop(): Promise<void> {
    return this.#poller.stop();
  }

  async #tell(): Promise<undefined> {
    if (this.#untold.size === 0) return (this.#snapshot = undefined);
    const { found, snapshot } = await readNewEntries(this.db, this.#snapshot);
    this.#snapshot = snapshot;
    for (const [stream, earlier] of this.#untold) {
      const visible = found.filter(({ fleet }) => allows(stream.reader.grant, fleet));
      if (!earlier && visible.length === 0) continue;
      const causes = new Set([...(earlier ?? []), ...visible.flatMap(({ noted }) => noted ?? [])]);
      this.#untold.set(stream, stream.notify(timelinesChanged([...causes])) ? undefined : causes);
    }
  }
}
