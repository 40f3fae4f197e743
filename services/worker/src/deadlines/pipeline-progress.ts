import { currentSpansOf, outageEndOf } from '@agent-center/runtime';
import { IngestHeartbeats, type MessageQueue, type Transport } from '@agent-center/runtime/queue';
import { type AppliedUntil, type Database, recordUptime } from '@agent-center/store';

/** Allows for a post that an ingest process has accepted and not yet queued. */
const MARGIN_MS = 500;

/** A restart loses the uptime since the last record, which only delays an alarm by that much. */
const RECORD_EVERY_MS = 60_000;

const iso = (time: number): string => new Date(time).toISOString();

export interface Progress {
  applied: AppliedUntil;
  /** The last time at which the fleet's posts could not get in. */
  outageEndOf: (fleet: string) => string;
}

/** Tells how far posts have been applied, so that neither a backlog nor an outage is taken for silence. */
export class PipelineProgress {
  readonly #queue: MessageQueue;
  readonly #heartbeats: IngestHeartbeats;
  #recordedAt = 0;

  constructor(
    private readonly db: Database,
    transport: Transport,
  ) {
    this.#queue = transport.messageQueue('posts');
    this.#heartbeats = new IngestHeartbeats(transport);
  }

  /** Heartbeats tell only of the last outage, so the uptime between earlier ones is kept in the database. */
  async keepUptime(now: number): Promise<void> {
    const beat = now - this.#recordedAt >= RECORD_EVERY_MS && (await this.#heartbeats.latest());
    if (!beat) return;
    await recordUptime(this.db, currentSpansOf(beat));
    this.#recordedAt = now;
  }

  /** Undefined until some replica of ingest has been heard from. */
  async read(): Promise<Progress | undefined> {
    const beat = await this.#heartbeats.latest();
    if (!beat) return undefined;
    // The heartbeat is read before the queue: a post accepted before it is then either queued or applied.
    const { ofAnyFleet, byFleet } = await this.#queue.oldestJobs();
    const until = Math.min(beat.at, ofAnyFleet);
    const behind = [...byFleet].flatMap(([fleet, oldest]) =>
      oldest < until ? { fleet, time: iso(oldest - MARGIN_MS) } : [],
    );
    return {
      applied: { time: iso(until - MARGIN_MS), behind },
      outageEndOf: (fleet) => iso(outageEndOf(beat, fleet)),
    };
  }
}
