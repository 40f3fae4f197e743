import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, occasionalWarning, within } from '@agent-center/runtime';
import { type JobWorkerOptions, type QueueName, type Transport } from '@agent-center/runtime/queue';
import { type Job, WaitingError } from 'bullmq';
import { type QueuedBundle, readHead } from './queue-head.ts';
import { removeApplied } from './remove-applied.ts';

const MAX_RETRY_MS = 1000;
const STOP_MS = 10_000;

const WORKER_OPTIONS: JobWorkerOptions = {
  // A dead worker's job is taken over within the lock's time plus two checks.
  lockDuration: 4000,
  stalledInterval: 1000,
  // A job never fails, however many workers die holding it.
  maxStalledCount: 2 ** 31 - 1,
  drainDelay: 1,
  runRetryDelay: 500,
};

export interface Consumer {
  stop: () => Promise<void>;
}

/** Hands the head of the queue to `apply`, one batch at a time. A job leaves the queue only after its commit. */
export async function consume(
  transport: Transport,
  name: QueueName,
  log: Log,
  apply: (bundles: QueuedBundle[]) => Promise<void>,
): Promise<Consumer> {
  const queue = transport.queue(name);
  const warn = occasionalWarning(log, `The ${name} cannot be applied now, and wait in the queue`);
  let stopping = false;

  async function applyHead(own?: Job): Promise<void> {
    const head = await readHead(queue, own);
    await apply(head);
    // Its own job BullMQ completes.
    const others = head.map(({ job }) => job).filter((job) => job !== own);
    await removeApplied(queue, transport.redis, others);
  }

  /** In place, since BullMQ's own retry would let later jobs overtake. */
  async function applyUntilDone(job: Job): Promise<void> {
    for (let delay = 50; ; delay = Math.min(delay * 2, MAX_RETRY_MS)) {
      try {
        return await applyHead(job);
      } catch (error) {
        // This leaves the job as it is, for another worker to take over once its lock lapses.
        if (stopping) throw new WaitingError();
        warn(error);
        await sleep(delay);
      }
    }
  }

  const { redis } = transport;
  if (redis) {
    // More workers would only repeat each other's work. Set on each connection, as Redis may have lost it.
    const takeTurns = (): void => void queue.setGlobalConcurrency(1).catch(warn);
    redis.on('ready', takeTurns);
    takeTurns();
  } else {
    // On Postgres a dead worker's job goes to the back of the queue, so apply it before that can happen.
    await applyHead();
  }

  const worker = transport.worker(name, applyUntilDone, WORKER_OPTIONS);

  // A full Redis refuses even to hand out a job, and would stay full for good. It still lets jobs be
  // read and removed, so the head is applied without taking one.
  let makingRoom: Promise<void> | undefined;
  worker.on('error', ({ message }) => {
    if (!message.includes('OOM') || stopping) return;
    makingRoom ??= applyHead()
      .catch(warn)
      .finally(() => (makingRoom = undefined));
  });

  return {
    async stop() {
      stopping = true;
      await within(STOP_MS, worker.close());
    },
  };
}
