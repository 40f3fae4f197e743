import { occasionalWarning, poll, type Runtime, within } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import type { Database } from '@agent-center/store';
import { findPendingPing, listPendingPings } from '@agent-center/store/pings';
import { DelayedError, type Job } from 'bullmq';
import { Counter } from 'prom-client';
import { attempt } from './attempt.ts';
import { dispatch } from './dispatch.ts';

const QUEUE = 'pings';
const MAX_REQUEUED = 2000;

/**
 * Pushes and forwards. A ping is a row first and a job second: if the job is lost or fails,
 * the row is queued again, under an id that BullMQ takes only once.
 */
export function workOnPings(
  { settings, log, metrics }: Runtime,
  db: Database,
  transport: Transport,
): { stop: () => Promise<void> }[] {
  const queue = transport.queue(QUEUE);
  const onError = occasionalWarning(log, 'Pings cannot be sent now');
  const attempts = new Counter({
    name: 'agent_center_ping_attempts_total',
    help: 'Attempts to push or forward, by the status that they left the ping in',
    labelNames: ['status'],
    registers: [metrics],
  });
  for (const status of ['sent', 'pending', 'failed']) attempts.inc({ status }, 0);

  async function enqueue(ids: string[]): Promise<undefined> {
    // BullMQ would wait for a Redis that has never been up.
    if (ids.length === 0 || (transport.redis && transport.redis.status !== 'ready')) return;
    await queue.addBulk(
      ids.map((jobId) => ({ name: 'ping', data: {}, opts: { jobId, removeOnFail: true } })),
    );
  }

  async function send(job: Job, token?: string): Promise<void> {
    const ping = await findPendingPing(db, job.id ?? '');
    if (!ping) return;
    const { status, waitMs } = await attempt(db, settings, ping);
    attempts.inc({ status });
    if (status !== 'pending') return;
    await job.moveToDelayed(Date.now() + waitMs, token);
    throw new DelayedError();
  }

  const worker = transport
    .worker(QUEUE, send, { concurrency: 50, lockDuration: 8000, stalledInterval: 2000 })
    .on('failed', (_job, error) => onError(error));
  const dispatcher = poll(async () => ((await dispatch(db, enqueue)) ? 0 : undefined), {
    everyMs: 1000,
    restMs: 250,
    onError,
  });
  const sweeper = poll(async () => enqueue(await listPendingPings(db, MAX_REQUEUED)), {
    everyMs: 5000,
    onError,
  });
  transport.wakeups.subscribe('feed', dispatcher.wake);
  transport.wakeups.subscribe('pings', sweeper.wake);
  return [dispatcher, sweeper, { stop: async () => void (await within(5000, worker.close())) }];
}
