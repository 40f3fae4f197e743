import { Redis, type RedisOptions } from 'ioredis';
import { type Log, occasionalWarning } from '../log.ts';

/** Calls fail at once while Redis is away, or once it has been silent this long, and are never sent twice. */
export const FAIL_FAST: RedisOptions = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  socketTimeout: 3000,
};

/** Calls wait for Redis to come back. Silence for longer than BullMQ ever blocks means that it has vanished. */
export const PATIENT: RedisOptions = { maxRetriesPerRequest: null, socketTimeout: 15_000 };

export function connectRedis(url: string, log: Log, options: RedisOptions): Redis {
  const redis = new Redis(url, {
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
    keepAlive: 10_000,
    ...options,
  });
  return redis.on('error', occasionalWarning(log, 'Redis cannot be reached'));
}

const DURABLE = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };

export async function warnIfLossy(redis: Redis, log: Log): Promise<void> {
  try {
    const lossy: string[] = [];
    for (const [name, wanted] of Object.entries(DURABLE)) {
      const [, actual] = await redis.config('GET', name);
      if (actual !== wanted) lossy.push(`${name} ${wanted} (it is ${actual})`);
    }
    if (lossy.length > 0) log.warn(`Redis can lose posts that were answered 202. Set ${lossy.join(', ')}.`);
  } catch {
    // Hosted Redis often withholds CONFIG.
    log.info(
      `Redis does not show its settings. Check that it has ${Object.entries(DURABLE)
        .map((pair) => pair.join(' '))
        .join(', ')}.`,
    );
  }
}
