import type { Redis, RedisOptions } from 'ioredis';
import { type FailureReporter, failureReporter } from '../process/failures.ts';
import type { Log } from '../process/log.ts';
import { UserError } from '../process/user-error.ts';
import { redisWakeups } from '../wakeups/redis-wakeups.ts';
import { localWakeups, type Wakeups } from '../wakeups/wakeups.ts';
import type { Backend } from './backend.ts';
import type { Consumer } from './consumer.ts';
import { type MessageQueue, messageQueue, type QueueName } from './message-queue.ts';
import { postgresBackend } from './postgres-backend.ts';
import { connectRedis, FAIL_FAST, WAIT_FOR_REDIS } from './redis.ts';
import { redisBackend } from './redis-backend.ts';
import { checkRedis } from './redis-check.ts';
import { type Schedule, startSchedule } from './schedule.ts';
import { type TaskQueue, taskQueue } from './task-queue.ts';

interface Queues {
  messageQueue: (name: QueueName) => MessageQueue;
  taskQueue: (name: string) => TaskQueue;
  /** Runs a job at an interval, on one worker each time. A run that came due while none was up is made late. */
  schedule: (schedule: Schedule) => Consumer;
}

/** How services reach each other: through queues, and through wake-ups. */
export interface Transport extends Queues {
  wakeups: Wakeups;
  failures: FailureReporter;
  /** Undefined when the queues are in Postgres. */
  redis?: Redis;
  close: () => Promise<void>;
}

function queuesOn(backend: Backend, log: Log, { report: reportFailure }: FailureReporter): Queues {
  return {
    messageQueue: (name) => messageQueue({ backend, name, log, reportFailure }),
    taskQueue: (name) => taskQueue(backend, name),
    schedule: (schedule) => startSchedule(backend, schedule, log),
  };
}

/** Starts even if Redis is away, because reading the feed does not need it. One that cannot work is refused. */
export async function redisTransport(url: string, log: Log, route: RedisOptions = {}): Promise<Transport> {
  const connections: Redis[] = [];
  function connect(options: RedisOptions): Redis {
    const connection = connectRedis(url, log, { ...route, ...options });
    connections.push(connection);
    return connection;
  }

  const redis = connect(FAIL_FAST);
  const subscriber = connect(WAIT_FOR_REDIS);
  const refusal = await checkRedis(redis, subscriber, log);
  if (refusal) {
    for (const each of connections) each.disconnect();
    throw new UserError(refusal);
  }

  const backend = redisBackend({ redis, subscriber, connectWorker: () => connect(WAIT_FOR_REDIS) }, log);
  const failures = failureReporter(log);
  return {
    ...queuesOn(backend, log, failures),
    failures,
    redis,
    wakeups: redisWakeups(redis, subscriber, failures.report),
    async close() {
      await backend.close();
      for (const each of connections) each.disconnect();
    },
  };
}

export function postgresTransport(url: string, log: Log, feedSchema?: string): Transport {
  const backend = postgresBackend(url, log, feedSchema);
  const failures = failureReporter(log);
  return { ...queuesOn(backend, log, failures), failures, wakeups: localWakeups(), close: backend.close };
}
