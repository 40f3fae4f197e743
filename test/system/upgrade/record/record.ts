import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { reservePort } from '../../../support/ports.ts';
import { createDatabase, query } from '../../../support/postgres.ts';
import type { RedisServer } from '../../../support/redis.ts';
import type { Env } from '../../../support/server.ts';
import type { Credentials, Exchange } from '../exchanges.ts';
import { readInterface } from '../interface/read.ts';
import { migrationChecksums } from '../migration-checksums.ts';
import {
  dumpSchema,
  dumpTables,
  QUEUE_SCHEMA,
  queueSchemaVersion,
  restoreDatabase,
  restoreQueue,
} from '../postgres-dump.ts';
import type { Recording } from '../recording.ts';
import { dumpRedis, type RedisCommand } from '../redis-dump.ts';
import { serve } from '../server.ts';
import type { StubServer } from '../stub-server.ts';
import { noteBacklogOutcomes, sendBacklog } from './backlog.ts';
import { accessSettings } from './callers.ts';
import { UNAVAILABLE } from './pings.ts';
import { Recorder } from './recorder.ts';
import { noteReads, noteWrites, populate, type Populated } from './scenario.ts';
import { POPULATED_AT, QUEUE_APPLIED_AT, QUEUED_AT, READ_AT } from './timeline.ts';

/** Longer than the rollups, the slowest work in the background, trail the feed. */
const QUIET_MS = 20_000;

/** These have rows only while work is under way, or once there are thousands of cards. */
const MAY_BE_EMPTY = [
  'rollup_queue',
  'scan_positions',
  'summary_drafts',
  'card_blocks',
  'card_bitmaps',
  'card_block_times',
];

export interface Stores {
  postgresUrl: string;
  redis: RedisServer;
  receiver: StubServer;
}

/** Waits until the server has stopped writing, and fails if that leaves a table empty. */
async function awaitFullDatabase(url: string): Promise<void> {
  async function rows(): Promise<string> {
    const tables = await dumpTables(url, 'public');
    // This one moves on with the time, even on an idle server.
    tables.delete('public.rollup_progress');
    return [...tables.values()].join();
  }
  let before;
  do {
    before = await rows();
    await sleep(QUIET_MS);
  } while (before !== (await rows()));

  const empty = [...(await dumpTables(url, 'public'))]
    .filter(([table, rows]) => !rows && !MAY_BE_EMPTY.some((name) => table === `public.${name}`))
    .map(([table]) => table);
  if (empty.length > 0)
    throw new Error(`Nothing was stored in ${empty.join(', ')}. Add a step to scenario.ts.`);
}

/** Every queue that the release opened must hold a job, in both stores. */
async function requireJobs(databaseUrl: string, redisQueue: RedisCommand[]): Promise<void> {
  const queuesIn = async (table: string): Promise<string[]> =>
    (await query(databaseUrl, `SELECT DISTINCT queue FROM ${QUEUE_SCHEMA}.${table}`)).map(
      ({ queue }) => queue,
    );
  const inPostgres = await queuesIn('job');
  const inRedis = redisQueue
    .filter((command) => command.includes('opts'))
    .map(([, key = '']) => key.split(':')[1]);
  const empty = (await queuesIn('meta')).filter(
    (queue) => !inPostgres.includes(queue) || !inRedis.includes(queue),
  );
  if (empty.length > 0) throw new Error(`No job was left in ${empty.join(', ')}. Add one to backlog.ts.`);
}

/** Runs the release in a built checkout, several times over, and returns what it stored and answered. */
export async function record(checkout: string, { postgresUrl, redis, receiver }: Stores): Promise<Recording> {
  const issuerPort = await reservePort();
  const settings = {
    ...accessSettings(issuerPort),
    ALLOW_PRIVATE_DESTINATIONS: '127.0.0.1',
    PRUNE_EVERY_HOURS: '1',
    INGEST_WAIT_MS: '30000',
  };
  const migrations = migrationChecksums(checkout);
  const credentials: Credentials = {};

  /** The server is killed after `use`, as in a crash, and leaves the jobs that it held. */
  async function run<Result>(
    time: string,
    env: Env,
    use: (release: Recorder) => Promise<Result>,
  ): Promise<Result> {
    const server = await serve(checkout, { ...settings, ...env }, time);
    return use(new Recorder(server.url, credentials)).finally(() => server.stop());
  }

  async function noted(release: Recorder, note: (release: Recorder) => Promise<void>): Promise<Exchange[]> {
    await note(release);
    return release.exchanges.splice(0);
  }

  const original = await createDatabase(postgresUrl);
  const populated: Populated = await run(POPULATED_AT, { DATABASE_URL: original }, async (release) => {
    const result = await populate(release, { databaseUrl: original, receiver, issuerPort });
    await awaitFullDatabase(original);
    return result;
  });
  const database = await dumpSchema(original, 'public');

  /** Each later run starts from the dump, as the test will. */
  async function restored(): Promise<string> {
    const url = await createDatabase(postgresUrl);
    await restoreDatabase(url, checkout, Object.keys(migrations), database);
    deepStrictEqual(await dumpSchema(url, 'public'), database);
    return url;
  }

  /** Leaves jobs in the queue by keeping the workers from the version counters. Returns the database. */
  async function fillQueue(env: Env): Promise<string> {
    const DATABASE_URL = await restored();
    const blocker = new pg.Client(DATABASE_URL);
    await blocker.connect();
    await run(QUEUED_AT, { ...env, DATABASE_URL, INGEST_WAIT_MS: '100' }, async (release) => {
      // By then the first prune is over, and the pending ping has been refused and put off.
      await sleep(QUIET_MS / 4);
      await blocker.query('BEGIN; LOCK TABLE clocks IN EXCLUSIVE MODE');
      await sendBacklog(release);
    }).finally(() => blocker.end());
    return DATABASE_URL;
  }

  const withQueue = await fillQueue({});
  const [postgresQueue, version] = [
    await dumpSchema(withQueue, QUEUE_SCHEMA),
    await queueSchemaVersion(withQueue),
  ];
  await fillQueue({ REDIS_URL: redis.url });
  const redisQueue = await dumpRedis(redis);
  await requireJobs(withQueue, redisQueue);
  delete receiver.statuses[UNAVAILABLE];

  const { reads, writes } = await run(READ_AT, { DATABASE_URL: await restored() }, async (release) => ({
    reads: await noted(release, () => noteReads(release, populated)),
    writes: await noted(release, () => noteWrites(release, populated)),
  }));

  const [onPostgres, onRedis] = [await restored(), await restored()];
  await restoreQueue(onPostgres, version, postgresQueue);
  const applyQueue = (env: Env): Promise<Exchange[]> => {
    receiver.requests.length = 0;
    return run(QUEUE_APPLIED_AT, env, (release) => noted(release, noteBacklogOutcomes));
  };
  const afterQueue = await applyQueue({ DATABASE_URL: onPostgres });
  deepStrictEqual(await applyQueue({ DATABASE_URL: onRedis, REDIS_URL: redis.url }), afterQueue);

  const manifest = {
    version: JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8')).version,
    migrations,
    queueSchemaVersion: version,
    settings,
    credentials,
    readAt: READ_AT,
    queueAppliedAt: QUEUE_APPLIED_AT,
    queuedPings: receiver.requests,
  };
  const offered = await readInterface(checkout, await createDatabase(postgresUrl));
  return { manifest, database, postgresQueue, redisQueue, reads, writes, afterQueue, interface: offered };
}
