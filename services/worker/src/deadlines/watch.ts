import {
  currentSpansOf,
  type Log,
  occasionalWarning,
  outageEndOf,
  poll,
  type Poller,
} from '@agent-center/runtime';
import { IngestHeartbeats, type Transport } from '@agent-center/runtime/queue';
import { type Database, nextDeadline, recordUptime } from '@agent-center/store';
import { raiseAlarms } from './raise-alarms.ts';

/** Allows for a post that an ingest process has accepted and not yet queued. */
const MARGIN_MS = 500;

/** A restart loses the uptime since the last record, which only delays an alarm by that much. */
const RECORD_EVERY_MS = 60_000;

const iso = (time: number): string => new Date(time).toISOString();

/**
 * Judges a fleet's deadlines only as far as the posts of its slowest lane have been applied, so that a backlog or
 * an outage raises no false alarm.
 */
export function watchDeadlines(db: Database, transport: Transport, log: Log): Poller {
  const queue = transport.messageQueue('posts');
  const heartbeats = new IngestHeartbeats(transport);
  let recordedAt = 0;

  /** Heartbeats tell only of the last outage, so the uptime between earlier ones is kept in the database. */
  async function keepUptime(now: number): Promise<void> {
    const beat = now - recordedAt >= RECORD_EVERY_MS && (await heartbeats.latest());
    if (!beat) return;
    await recordUptime(db, currentSpansOf(beat));
    recordedAt = now;
  }

  async function judgeDue(): Promise<number | undefined> {
    const [next, now] = [await nextDeadline(db), Date.now()];
    if (!next) return undefined;
    await keepUptime(now);
    if (next > iso(now)) return undefined;
    const beat = await heartbeats.latest();
    if (!beat) return undefined;
    // The heartbeat is read before the queue: a post accepted before it is then either queued or applied.
    const { ofAnyFleet, byFleet } = await queue.oldestJobs();
    const until = Math.min(beat.at, ofAnyFleet);
    const behind = [...byFleet].flatMap(([fleet, oldest]) =>
      oldest < until ? { fleet, time: iso(oldest - MARGIN_MS) } : [],
    );
    const outageEnd = (fleet: string): string => iso(outageEndOf(beat, fleet));
    return (await raiseAlarms(db, { time: iso(until - MARGIN_MS), behind }, outageEnd)) ? 0 : undefined;
  }
  return poll(judgeDue, {
    everyMs: 500,
    minPauseMs: 50,
    onError: occasionalWarning(log, 'Deadlines cannot be judged now'),
  });
}
