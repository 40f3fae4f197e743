import { setTimeout as sleep } from 'node:timers/promises';
import { batcher, occasionalWarning, poll, type Runtime } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import type { Database } from '@agent-center/store';
import { type Attempt, findPendingPings, listPendingPings, recordAttempts } from '@agent-center/store/pings';
import { Counter } from 'prom-client';
import { attemptPing, type Sender } from './attempt.ts';
import { Dispatcher } from './dispatch.ts';
import { mailServerOf } from './mail/smtp-options.ts';
import { SendRanks } from './send-ranks.ts';
import { SEND_SLOTS, SendSlots } from './send-slots.ts';

const SWEEP_PAGE = 1000;
const PINGS_PER_READ = 100;
const POSTPONE_MS = 1000;
/** Lets other workers, and whoever edits a destination, have the lock between two rounds. */
const PAUSE_BETWEEN_ROUNDS_MS = 10;
/** More than the slots, because a ping must have started before it can take the slot of one that hangs. */
const CONCURRENT_PINGS = SEND_SLOTS + 100;

/**
 * Starts a worker's part in pings. A ping is stored as a row before it is queued, so if its job is lost or
 * fails, the sweeper queues it again. The job has the ping's id, which stops it being queued twice.
 */
export function startPingWork(
  { settings, log, metrics }: Runtime,
  db: Database,
  transport: Transport,
): { stop: () => Promise<void> }[] {
  const queue = transport.taskQueue('pings');
  const onError = occasionalWarning(log, 'Pings cannot be sent now');
  const attempts = new Counter({
    name: 'agent_center_ping_attempts_total',
    help: 'Attempts to push or forward, by the status that they left the ping in',
    labelNames: ['status'],
    registers: [metrics],
  });
  for (const status of ['sent', 'pending', 'failed']) attempts.inc({ status }, 0);

  // Batched, so that hundreds of pings at once use two connections and leave the others to the writers.
  const findPending = batcher((ids: string[]) => findPendingPings(db, ids), {
    weigh: () => 1,
    max: PINGS_PER_READ,
  });
  const record = batcher((made: Attempt[]) => recordAttempts(db, made).then(() => []));
  const mailServer = mailServerOf(settings);
  const sender: Sender = { db, settings, mailServer, slots: new SendSlots(), record, onError };

  async function send(id: string): Promise<{ retryInMs: number } | undefined> {
    const ping = await findPending(id);
    if (!ping) return undefined;
    const result = await attemptPing(sender, ping);
    if (!result) return { retryInMs: POSTPONE_MS };
    const { status, waitMs } = result;
    attempts.inc({ status });
    // The next event for PagerDuty waits for this one.
    if (ping.destination.kind === 'pagerduty') dispatching.wake();
    return status === 'pending' ? { retryInMs: waitMs } : undefined;
  }

  const ranks = new SendRanks();
  const dispatcher = new Dispatcher(
    db,
    Boolean(mailServer),
    (pings) => queue.add(ranks.assign(pings, performance.now())),
    onError,
  );
  let isStopping = false;
  async function dispatch(): Promise<undefined> {
    while (!isStopping && (await dispatcher.runRound())) await sleep(PAUSE_BETWEEN_ROUNDS_MS);
  }

  let sweptTo: string | undefined;
  /** Queues the newest pending pings, and the next page of the older ones, so that none is passed over. */
  async function sweep(): Promise<undefined> {
    const newest = await listPendingPings(db, SWEEP_PAGE);
    await queue.add(newest);
    if (newest.length < SWEEP_PAGE) return;
    const older = await listPendingPings(db, SWEEP_PAGE, sweptTo ?? newest.at(-1)?.id);
    sweptTo = older[SWEEP_PAGE - 1]?.id;
    await queue.add(older);
  }

  const consumer = queue.consume(send, { concurrency: CONCURRENT_PINGS, onError });
  const dispatching = poll(dispatch, { everyMs: 1000, minPauseMs: 250, onError });
  const sweeper = poll(sweep, { everyMs: 5000, onError });
  transport.wakeups.subscribe('feed', dispatching.wake);
  transport.wakeups.subscribe('pings', sweeper.wake);
  function stopDispatching(): Promise<void> {
    isStopping = true;
    return dispatching.stop();
  }
  return [{ stop: stopDispatching }, sweeper, consumer];
}
