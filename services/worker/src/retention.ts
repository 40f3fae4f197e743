import { type Log, occasionalWarning, within } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import { type Database, prune, type Retention } from '@agent-center/store';

const QUEUE = 'retention';
const SCHEDULE = 'prune';
const HOUR_MS = 3_600_000;

interface RetentionOptions {
  db: Database;
  transport: Transport;
  log: Log;
  retention: Retention;
  everyHours: number;
}

/** Prunes on a schedule that the queue keeps, so that one worker runs it and a laptop that slept catches up. */
export function scheduleRetention({ db, transport, log, retention, everyHours }: RetentionOptions): {
  stop: () => Promise<void>;
} {
  const stopping = new AbortController();
  const queue = transport.queue(QUEUE);
  const warn = occasionalWarning(log, 'Pruning could not be scheduled');
  const schedule = (): void => {
    const opts = { attempts: 5, backoff: { type: 'exponential', delay: 60_000 } };
    queue.upsertJobScheduler(SCHEDULE, { every: everyHours * HOUR_MS }, { opts }).catch(warn);
  };
  transport.redis?.on('ready', schedule);
  schedule();

  async function run(): Promise<void> {
    const onDeleted = (): void => transport.wakeups.publish('feed', null);
    const deleted = await prune(db, { retention, now: new Date(), onDeleted, signal: stopping.signal });
    if (deleted > 0) log.info({ deleted }, 'Pruned old cards');
  }

  const worker = transport.worker(QUEUE, run, {}).on('failed', (_job, error) => {
    if (!stopping.signal.aborted) log.warn({ err: error }, 'Pruning failed');
  });
  return {
    async stop() {
      stopping.abort();
      await within(5000, worker.close());
    },
  };
}
