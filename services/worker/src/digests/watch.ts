import { type Log, occasionalWarning, type Poller } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import type { Database } from '@agent-center/store';
import {
  addScheduledDigest,
  coveredUntil,
  endOfDigest,
  findDueDigests,
  readDigest,
} from '@agent-center/store/digest';
import { findDestination } from '@agent-center/store/pings';
import { pollInChunks } from '../background/poll-in-chunks.ts';

const POLL_MS = 2000;
const REST_AFTER_FAILURE_MS = 60_000;

/** A post has its time a moment before it is in the queue, so a digest stays this far behind the present. */
const ENQUEUE_MARGIN_MS = 2000;

/** Writes the digests that come due as pings, which are then sent like any other. Fleets take turns. */
export function watchDigests(db: Database, transport: Transport, log: Log): Poller {
  const queue = transport.messageQueue('posts');
  const onError = occasionalWarning(log, 'A digest cannot be written now');
  const restsUntil = new Map<string, number>();
  /** For each destination, when this worker first found its digest due. */
  const found = new Map<string, { due_at: string; time: number }>();

  /** Every post from before this time is on its card. */
  async function appliedUntil(fleet: string | undefined, time: number): Promise<string> {
    const { ofAnyFleet, byFleet } = await queue.oldestJobs();
    const oldest = [...byFleet].filter(([name]) => name === (fleet ?? name)).map(([, at]) => at);
    return new Date(Math.min(time, Math.min(ofAnyFleet, ...oldest) - ENQUEUE_MARGIN_MS)).toISOString();
  }

  function waitedFor(id: string, due_at: string, time: number): number {
    const first = found.get(id);
    if (first?.due_at === due_at) return time - first.time;
    found.set(id, { due_at, time });
    return 0;
  }

  async function write(id: string, time: number): Promise<void> {
    const destination = await findDestination(db, id);
    if (!destination?.digest || Date.parse(destination.digest.due_at) > time) return;
    const { fleet } = destination.match;
    const waitedMs = waitedFor(id, destination.digest.due_at, time);
    const until = endOfDigest(destination.digest, await appliedUntil(fleet, time), waitedMs);
    if (!until) return void restsUntil.set(id, time + POLL_MS);
    const digest = await readDigest(db, 'all', { since: coveredUntil(destination.digest), until, fleet });
    await addScheduledDigest(db, destination, digest);
    transport.wakeups.publish('pings', null);
  }

  async function runRound(): Promise<boolean> {
    const time = Date.now() - ENQUEUE_MARGIN_MS;
    for (const [id, until] of restsUntil) if (until <= time) restsUntil.delete(id);
    const due = await findDueDigests(db, new Date(time).toISOString(), [...restsUntil.keys()]);
    for (const id of due)
      await write(id, time).catch((error: unknown) => {
        onError(error);
        restsUntil.set(id, time + REST_AFTER_FAILURE_MS);
      });
    return due.length > 0;
  }

  return pollInChunks(runRound, POLL_MS, onError);
}
