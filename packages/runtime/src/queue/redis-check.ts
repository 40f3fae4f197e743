import { once } from 'node:events';
import type { Redis } from 'ioredis';
import { within } from '../async/within.ts';
import type { Log } from '../process/log.ts';
import { certificateFault } from '../settings/connection-urls.ts';
import { CONNECT_WAIT_MS } from './backend.ts';
import { warnIfLossy } from './redis-durability.ts';

const [KEY, OTHER_KEY, CHANNEL] = ['agent-center:check', 'agent-center:check:other', 'agent-center:check'];

/** One command of each kind that the queue uses. None changes anything, because the keys do not exist. */
const TRIAL_COMMANDS: [string, ...(string | number)[]][] = [
  // These two keys lie in different slots of a Redis Cluster.
  ['EVAL', 'return 0', 2, KEY, OTHER_KEY],
  ['EVALSHA', '0'.repeat(40), 0],
  ['GET', KEY],
  ['SET', KEY, '', 'XX'],
  ['DEL', KEY],
  ['PEXPIRE', KEY, 1],
  ['HDEL', KEY, ''],
  ['LPOP', KEY],
  ['SREM', KEY, ''],
  ['ZREM', KEY, ''],
  ['XTRIM', KEY, 'MAXLEN', 0],
  // Redis checks the right to it before it refuses the timeout, so this does not block.
  ['BZPOPMIN', KEY, -1],
  ['TIME'],
  ['PUBLISH', CHANNEL, '{}'],
];

const FOR_CERTIFICATE = {
  authority: "Set REDIS_CA_FILE to your provider's authority.",
  name: 'Give REDIS_URL the name that the certificate has.',
  dates: "Renew the server's certificate, or correct this machine's clock.",
};

const CURES: [RegExp, string][] = [
  [
    /^(WRONGPASS|NOAUTH|ERR invalid password)/,
    'Correct the user and password in REDIS_URL, or REDIS_PASSWORD.',
  ],
  [
    /^(CROSSSLOT|MOVED|CLUSTERDOWN)|not allowed in cluster mode/,
    'Redis Cluster is not supported, so use a Redis with cluster mode off.',
  ],
  [/^READONLY/, 'Give REDIS_URL the address of the primary, or set REDIS_SENTINELS.'],
  [/^NOPERM .*channel/, 'Allow its user the channels &agent-center:*.'],
  [/^NOPERM .*\bkeys?\b/, 'Allow its user the keys ~agent-center:*.'],
  [/^NOPERM/, 'Allow its user the commands +@all -@dangerous +info.'],
  [/^ERR unknown command/, 'Use a Redis that has this command, under its usual name.'],
];

/** The cause and the cure in one line, if the error is one that waiting cannot cure. */
function explainRefusal(error: unknown): string | undefined {
  // Redis repeats the arguments of an unknown command, and they can hold a password.
  const cause = (error as Error).message.replace(/, with args .*|[.\s]+$/s, '');
  const fault = certificateFault(error);
  const cure = fault ? FOR_CERTIFICATE[fault] : CURES.find(([pattern]) => pattern.test(cause))?.[1];
  return cure && `Redis cannot be used: ${cause}. ${cure}`;
}

/** Tries what the services will ask of Redis, and explains the first refusal. */
async function tryCommands(redis: Redis, subscriber: Redis): Promise<string | undefined> {
  for (const [command, ...args] of TRIAL_COMMANDS) {
    const refusal = await redis.call(command, ...args).then(() => undefined, explainRefusal);
    if (refusal) return refusal;
  }
  const subscribing = subscriber.subscribe(CHANNEL).then(() => subscriber.unsubscribe(CHANNEL));
  return within(
    CONNECT_WAIT_MS,
    subscribing.then(() => undefined, explainRefusal),
  );
}

/** The client then goes on in database 0, which is where version 1.0.0 kept the queue for such a URL. */
const CANNOT_SELECT = /^(ERR DB index|NOPERM .*'select')/;

/** Waits until the connection is ready or fails, and explains a refusal. */
async function awaitConnection(redis: Redis, signal: AbortSignal, log?: Log): Promise<string | undefined> {
  try {
    await once(redis, 'ready', { signal });
    return undefined;
  } catch (error) {
    if (!CANNOT_SELECT.test((error as Error).message)) return explainRefusal(error);
    log?.warn(
      `Redis does not offer database ${redis.options.db}, so database 0 is used. Remove the number from REDIS_URL.`,
    );
    return awaitConnection(redis, signal);
  }
}

/**
 * Waits a moment for two new connections, and returns why this Redis cannot be used, if it cannot. One that is
 * away is checked when it arrives, and that result is logged.
 */
export async function checkRedis(redis: Redis, subscriber: Redis, log: Log): Promise<string | undefined> {
  const signal = AbortSignal.timeout(CONNECT_WAIT_MS);
  const connecting = [awaitConnection(redis, signal, log), awaitConnection(subscriber, signal)];
  const refusal = (await Promise.all(connecting)).find(Boolean);
  if (refusal) return refusal;

  async function check(): Promise<string | undefined> {
    const found = await tryCommands(redis, subscriber);
    if (!found) void warnIfLossy(redis, log);
    return found;
  }
  if (redis.status === 'ready') return check();
  log.warn('Redis has not answered. If it is up, check REDIS_URL, which starts with rediss:// only for TLS.');
  redis.once('ready', () => void check().then((found) => found && log.error(found)));
  return undefined;
}
