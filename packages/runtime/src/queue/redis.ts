import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { readCaFile } from '../settings/connection-urls.ts';
import { type Log, occasionalWarning } from '../process/log.ts';
import type { Settings } from '../settings/fields.ts';
import { UserError } from '../process/user-error.ts';

/** Calls fail at once while Redis is away, or once it has been silent this long, and are never sent twice. */
export const FAIL_FAST: RedisOptions = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  socketTimeout: 3000,
};

/** Calls wait for Redis to come back. The timeout is longer than BullMQ ever blocks, so it ends only a dead connection. */
export const WAIT_FOR_REDIS: RedisOptions = { maxRetriesPerRequest: null, socketTimeout: 15_000 };

const SENTINEL_WAIT_MS = 2000;

/** The connection options that a URL cannot hold: a private certificate authority, the server's name and the sentinels. */
export function redisRoute(url: string, settings: Settings): RedisOptions {
  const { REDIS_CA_FILE, REDIS_SENTINELS: sentinels, REDIS_SENTINEL_PASSWORD: sentinelPassword } = settings;
  const { protocol, hostname } = new URL(url);
  const encrypted = protocol === 'rediss:';
  if (REDIS_CA_FILE && !encrypted)
    throw new UserError('REDIS_CA_FILE is set, but REDIS_URL does not use TLS. Start it with rediss://.');
  const tls = encrypted ? { ca: readCaFile(settings, 'REDIS_CA_FILE') } : undefined;
  // Node sends no server name unless it is given one, and hosted services route by it. An address is not a name.
  const servername = isIP(hostname.replace(/[[\]]/g, '')) ? undefined : hostname;
  if (!sentinels) return { tls: tls && { ...tls, servername } };
  return {
    tls,
    sentinels,
    name: hostname,
    sentinelPassword,
    sentinelTLS: tls,
    enableTLSForSentinelMode: encrypted,
    // A sentinel that has vanished must not hold up asking the next.
    connectTimeout: SENTINEL_WAIT_MS,
    sentinelCommandTimeout: SENTINEL_WAIT_MS,
    sentinelRetryStrategy: retryStrategy,
    sentinelReconnectStrategy: retryStrategy,
    // Leave the old master as soon as a failover is announced. It takes writes for a while, and then discards them.
    failoverDetector: true,
  };
}

function retryStrategy(attempt: number): number {
  return Math.min(attempt * 100, 1000);
}

export function connectRedis(url: string, log: Log, options: RedisOptions): Redis {
  const redis = new Redis(url, {
    retryStrategy,
    // This error means that the master has become a replica. Connecting again finds the new master.
    reconnectOnError: ({ message }) => message.includes('READONLY'),
    keepAlive: 10_000,
    ...options,
  });
  // A path that is not a number selects no database, which leaves the first.
  redis.options.db ||= 0;
  return redis.on('error', occasionalWarning(log, 'Redis cannot be reached'));
}
