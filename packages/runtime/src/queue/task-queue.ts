import { DelayedError, type Job } from 'bullmq';
import { within } from '../async/within.ts';
import type { Backend } from './backend.ts';
import type { Consumer } from './consumer.ts';

const WORKER_OPTIONS = { lockDuration: 8000, stalledInterval: 2000 };
const STOP_MS = 5000;
const INSUFFICIENT_PRIVILEGE = '42501';
/** A task that is run again goes behind all those that have not run yet. BullMQ takes ranks up to about 2 million. */
const RETRY_RANK = 1_000_000;

export interface Task {
  /** A UUID. */
  id: string;
  /** Tasks of a lower rank start first. The lowest, and the default, is zero. */
  rank?: number;
}

/**
 * Shares tasks among the workers. It carries only their ids: the caller keeps each task in the
 * database and adds it again until it is done, so a task that the queue loses is only delayed.
 */
export interface TaskQueue {
  /** Skips any id that is already queued, and all of them while the queue cannot be reached. */
  add: (tasks: readonly Task[]) => Promise<undefined>;
  /** `run` can ask for its task to be run again later. If it throws, the task leaves the queue. */
  consume: (
    run: (id: string) => Promise<{ retryInMs: number } | undefined>,
    options: { concurrency: number; onError: (error: Error) => void },
  ) => Consumer;
}

export function taskQueue(backend: Backend, name: string): TaskQueue {
  const queue = backend.queue(name);
  return {
    async add(tasks) {
      if (tasks.length === 0 || !backend.isConnected()) return;
      const jobs = tasks.map(({ id, rank = 0 }) => ({
        name,
        data: {},
        opts: { jobId: id, priority: Math.min(rank, RETRY_RANK - 1), removeOnFail: true },
      }));
      try {
        await queue.addBulk(jobs);
      } catch (error) {
        // On Postgres, BullMQ adds in bulk through temporary tables, which a role may be denied.
        if ((error as { code?: string }).code !== INSUFFICIENT_PRIVILEGE) throw error;
        for (const { data, opts } of jobs) await queue.add(name, data, opts);
      }
    },
    consume(run, { concurrency, onError }) {
      async function process(job: Job, token?: string): Promise<void> {
        const retry = await run(job.id ?? '');
        if (!retry) return;
        if (job.priority !== RETRY_RANK) await job.changePriority({ priority: RETRY_RANK });
        await job.moveToDelayed(Date.now() + retry.retryInMs, token);
        // This error tells BullMQ that the job has been moved, and is neither done nor failed.
        throw new DelayedError();
      }
      const worker = backend
        .worker(name, process, { ...WORKER_OPTIONS, concurrency })
        .on('failed', (_job, error) => onError(error));
      return { stop: async () => void (await within(STOP_MS, worker.close())) };
    },
  };
}
