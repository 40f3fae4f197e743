import { Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { poll, type Poller } from '../async/poller.ts';
import type { Log } from '../process/log.ts';
import { type Backend, QUEUE_OPTIONS } from './backend.ts';
import { redisLanes } from './lanes/redis-lanes.ts';
import { IDENTITY_OF } from './lanes/redis-scripts.ts';
import { oncePerName, openQueues } from './open-queues.ts';
import { announceWorker, countWorkers } from './redis-workers.ts';

// The scripts rely on BullMQ's private keys, and backend.test.ts fails if those change. `wait` and `active` are
// lists of ids with the oldest on the right, and each job is a hash under its id.

const LIST_HEAD = `${IDENTITY_OF}
  local prefix, limit, jobs = KEYS[1], tonumber(ARGV[1]), {}
  for state, first in pairs({ active = 0, wait = -limit }) do
    for _, id in ipairs(redis.call('LRANGE', prefix .. state, first, -1)) do
      jobs[#jobs + 1] = { id, identityOf(prefix .. id), state }
    end
  end
  return jobs`;

// BullMQ's own removal searches the waiting list from its newest end. For the oldest jobs that walks all of
// it each time, and a long backlog would drain more slowly than it fills. This searches from the other end.
const REMOVE_WAITING = `${IDENTITY_OF}
  local prefix = KEYS[1]
  for index = 1, #ARGV, 2 do
    local id, identity = ARGV[index], ARGV[index + 1]
    if identityOf(prefix .. id) == identity and redis.call('LREM', prefix .. 'wait', -1, id) == 1 then
      redis.call('DEL', prefix .. id)
    end
  end`;

// BullMQ's own call runs a long script for each job, and that costs more than all else that Redis does for a
// post. This adds the same jobs in one step.
const ADD_JOBS = `
  local prefix, timestamp, options, count = KEYS[1], ARGV[1], ARGV[2], (#ARGV - 2) / 2
  local before = redis.call('INCRBY', prefix .. 'id', count) - count
  for index = 1, count do
    local id = tostring(before + index)
    redis.call('HSET', prefix .. id, 'name', ARGV[index * 2 + 1], 'data', ARGV[index * 2 + 2],
      'opts', options, 'timestamp', timestamp, 'delay', 0, 'priority', 0)
    redis.call('LPUSH', prefix .. 'wait', id)
  end
  redis.call('ZADD', prefix .. 'marker', 0, '0')`;

const JOB_OPTIONS = JSON.stringify({ ...QUEUE_OPTIONS.defaultJobOptions, attempts: 0 });
const OPTIONS = { prefix: 'agent-center', skipVersionCheck: true };
const CONFIGURED_KEY = `${OPTIONS.prefix}:configured`;
const FLUSH_POLL_MS = 2000;

export interface RedisConnections {
  /** Queues share it. */
  redis: Redis;
  subscriber: Redis;
  /** A worker blocks its connection, so each gets its own. */
  connectWorker: () => Redis;
}

export function redisBackend({ redis, subscriber, connectWorker }: RedisConnections, log: Log): Backend {
  const queues = openQueues(
    {
      queue: (name) => new Queue(name, { ...QUEUE_OPTIONS, ...OPTIONS, connection: redis }),
      worker: (name, process, options) =>
        announceWorker(
          subscriber,
          new Worker(name, process, { ...options, ...OPTIONS, connection: connectWorker() }),
        ),
    },
    log,
  );
  const run = (script: string, name: string, args: (string | number)[]): Promise<unknown> =>
    redis.eval(script, 1, queues.queue(name).toKey(''), ...args);

  const configurers: (() => void)[] = [];
  const configureAll = (): void => configurers.forEach((configure) => configure());
  redis.on('ready', configureAll);
  let flushPoller: Poller | undefined;

  /** A flush closes no connection, so it shows only in a key that has gone. */
  async function configureIfFlushed(): Promise<undefined> {
    if (await redis.exists(CONFIGURED_KEY)) return;
    await redis.set(CONFIGURED_KEY, '');
    configureAll();
  }

  return {
    ...queues,
    async addJobs(name, jobs) {
      const texts = jobs.flatMap((job) => [job.name, JSON.stringify(job.data)]);
      await run(ADD_JOBS, name, [Date.now(), JOB_OPTIONS, ...texts]);
    },
    lanes: oncePerName((name) => redisLanes(redis, queues, name)),
    countWorkers: (name) => countWorkers(redis, queues.queue(name)),
    async memoryShare() {
      // Hosted Redis can withhold INFO.
      const info = await redis.info('memory').catch(() => '');
      const [used = 0, limit] = ['used_memory', 'maxmemory'].map((field) =>
        Number(new RegExp(`^${field}:(\\d+)`, 'm').exec(info)?.[1]),
      );
      return limit ? used / limit : 0;
    },
    isConnected: () => redis.status === 'ready',
    keepConfigured(configure) {
      configurers.push(configure);
      flushPoller ??= poll(configureIfFlushed, { everyMs: FLUSH_POLL_MS, onError: () => undefined });
      configure();
    },
    async close() {
      await Promise.all([flushPoller?.stop(), queues.close()]);
    },
    requeuesAtFront: true,
    async listHead(name, limit) {
      const jobs = (await run(LIST_HEAD, name, [limit])) as [string, string, string][];
      return jobs.map(([id, identity, state]) => ({ id, identity, isActive: state === 'active' }));
    },
    async removeWaiting(name, jobs) {
      const pairs = jobs.flatMap(({ id, identity }) => [id, identity]);
      await run(REMOVE_WAITING, name, pairs);
    },
  };
}
