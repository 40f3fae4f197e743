import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { migrate } from '@agent-center/store';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Admin, Agent } from '../support/actors.ts';
import { startCluster, startEmbedded } from '../support/deployments.ts';
import { eventually } from '../support/eventually.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { createDatabase, type Postgres, query, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { unique } from '../support/scratch.ts';
import { listedRuns, runDetail } from '../support/read-runs.ts';
import { ROOT, runCommand } from '../support/server.ts';
import { pipeInto, startCommand, testFolder } from '../support/terminal.ts';
import { dumpSchema } from './upgrade/postgres-dump.ts';
import { backupFileOf } from './upgrade/recording.ts';

const WHOLE = readFileSync(backupFileOf('1'));
const CUT = WHOLE.subarray(0, -4);
const MIGRATIONS = join(ROOT, 'prisma/migrations');

/** A whole gzip stream with other text in it. */
const edited = (from: string | RegExp, to: string): Buffer =>
  gzipSync(gunzipSync(WHOLE).toString().replace(from, to));

const refusal = (text: string) => ({
  code: 1,
  stderr: expect.stringMatching(RegExp(`^error: .*${text}`, 'm')),
});

/** A connection in a transaction that has run `statement`. Ending it lets go of the locks. */
async function holding(url: string, statement: string): Promise<pg.Client> {
  const client = new pg.Client(url).on('error', () => undefined);
  onTestFinished(() => client.end());
  await client.connect();
  await client.query(`BEGIN; ${statement}`);
  return client;
}

test('a cut file leaves no home behind, even if that shows only once the home is made', async () => {
  const folder = testFolder();
  const env = { AGENT_CENTER_HOME: join(folder, 'new/home') };

  expect(await pipeInto(['restore', '-'], env, CUT)).toMatchObject(refusal('cut short'));
  expect(await runCommand(['backup', join(folder, 'feed.backup')], env)).toMatchObject(
    refusal('has no feed'),
  );

  expect(readdirSync(folder)).toEqual([]);
});

test('a failed restore keeps a database that was put aside in the home', async () => {
  const home = testFolder();
  mkdirSync(join(home, 'postgres/data.old'), { recursive: true });

  expect(await pipeInto(['restore', '-'], { AGENT_CENTER_HOME: home }, CUT)).toMatchObject(
    refusal('cut short'),
  );

  expect(readdirSync(join(home, 'postgres')).filter((name) => name.startsWith('data'))).toEqual(['data.old']);
});

test('a folder is refused with its newest backups, and progress that nobody reads stops nothing', async () => {
  const folder = testFolder();
  const name = 'agent-center-20200101T030000Z.backup';
  writeFileSync(join(folder, name), WHOLE);
  const { child, ended } = startCommand(['restore', '--check', join(folder, name)]);
  child.stderr.destroy();

  expect(await runCommand(['restore', folder], {})).toMatchObject(refusal(`The newest are: ${name}`));
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('is whole') });
});

describe.skipIf(lacks('postgres'))('backup and restore', () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres?.destroy());

  test.skipIf(lacks('redis-server'))(
    'a feed and its queued posts move from an embedded server to a running cluster, and back',
    async () => {
      const [laptop, cluster] = await Promise.all([
        startEmbedded({ INGEST_WAIT_MS: '1000' }),
        startCluster({ postgres, replicas: 1, gateway: false }),
      ]);
      onTestFinished(laptop.destroy);
      onTestFinished(cluster.destroy);
      const folder = testFolder();
      const file = join(folder, 'feed.backup');
      const home = { AGENT_CENTER_HOME: laptop.home };
      const stores = { DATABASE_URL: cluster.site.databaseUrl, REDIS_URL: cluster.site.redisUrl };

      const agent = await (await Admin.signIn(laptop.site)).addAgent();
      const body = 'A tab\t, a \\N, 日本語 and a line of its own:\n\\.\nThe end';
      await agent.posts({ title: 'First', body, run_id: 'nightly' });
      await expect.poll(() => query(laptop.site.databaseUrl, 'SELECT FROM cards')).toHaveLength(1);
      const withSecret = { group_key: 'postgresql://app:Zq8w2LmXv4@db/orders' };
      const { group_key: scrubbedKey } = await eventually(() =>
        agent.reports({ ...withSecret, idempotency_key: 'once' }),
      );
      expect(scrubbedKey).toContain('[redacted-');
      const stall = await holding(laptop.site.databaseUrl, 'LOCK TABLE clocks IN EXCLUSIVE MODE');
      const items = ['Second', 'Third'].map((title) => ({
        type: 'job.failed',
        title,
        body,
        group_key: 'backup',
      }));
      await agent.postsBatch(items).expect(200);
      const report = { run_id: 'nightly', state: 'failed' };
      await agent.ingest('/ingest/runs').set('prefer', 'respond-async').send(report).expect(202);

      const backedUp = await runCommand(['backup', file], home);
      await stall.end();

      expect(backedUp.stdout).toMatch(
        /^Backed up 2 cards, 2 occurrences, 1 run, 1 agent, and 3 queued messages to /,
      );
      expect(backedUp.stderr).toMatch(/^100%: (\d+) of \1 rows$/m);
      expect(statSync(file).mode & 0o777).toBe(0o600);
      expect(await runCommand(['backup', file], home)).toMatchObject(refusal('exists.*--force'));

      const trialAdmin = await Admin.signIn(cluster.site);
      const trial = await trialAdmin.addAgent();
      const { lastId } = await trialAdmin.stream().then(async (stream) => {
        await expect.poll(() => stream.lastId).toBeDefined();
        stream.close();
        return stream;
      });
      expect(await runCommand(['restore', file], stores)).toMatchObject(refusal('holds 1 agent.*--replace'));

      const restored = await pipeInto(['restore', '-', '--replace'], stores, readFileSync(file));

      expect(restored).toMatchObject({ code: 0, stderr: expect.stringMatching(/^100%: .* indexes$/m) });
      const moved = new Agent(cluster.site, agent.record);
      expect(await moved.reports({ title: 'Fourth', body })).toMatchObject({ id: '1', occurrences: 4 });
      expect((await moved.reports({ group_key: 'other' })).id).toMatch(/^\d{13,}$/);
      await trial.posts().expect(401);
      // The running services must take up the backup's salt, or a key with a secret would open a second card.
      await expect.poll(() => moved.reports(withSecret)).toMatchObject({ id: '2', group_key: scrubbedKey });
      const history = `SELECT payload->>'title' AS title, payload->>'body' AS body FROM occurrences WHERE card_id = 1 ORDER BY number`;
      const inOrder = ['First', 'Second', 'Third', 'Fourth'].map((title) => ({ title, body }));
      expect(await query(stores.DATABASE_URL, history)).toEqual(inOrder);
      const admin = await Admin.signIn(cluster.site);
      const [run] = await listedRuns(admin);
      expect(await runDetail(admin, run.id)).toMatchObject({
        ...report,
        steps: [{ title: 'First' }, { state: 'failed' }],
      });
      const resumed = await admin.stream(lastId);
      onTestFinished(resumed.close);
      await expect.poll(() => resumed.of('reset')).toHaveLength(1);

      await cluster.workers[0].stop();
      await moved.posts({ title: 'Fifth', body }).set('prefer', 'respond-async').expect(202);
      const nightly = JSON.parse((await runCommand(['backup', folder, '--json'], stores)).stdout);
      expect(nightly).toMatchObject({ queued: { posts: 1 } });
      expect(await runCommand(['restore', nightly.file, '--replace'], home)).toMatchObject({ code: 0 });
      await expect
        .poll(() => query(laptop.site.databaseUrl, history))
        .toEqual([...inOrder, { title: 'Fifth', body }]);
    },
  );

  test('a restore that is refused or killed changes nothing, and does not hold up the feed meanwhile', async () => {
    const DATABASE_URL = await createDatabase(postgres.url);
    await migrate(DATABASE_URL, MIGRATIONS);
    const before = await dumpSchema(DATABASE_URL, 'public');
    const restore = (input: Buffer) => pipeInto(['restore', '-'], { DATABASE_URL }, input);

    const otherTable = edited('{"name":"agents"', '{"name":"agents\\"; DROP TABLE cards; --"');
    expect(await restore(otherTable)).toMatchObject(refusal('not those that its migrations make'));
    expect(await restore(edited(/^feed\t\d+/m, 'feed\tmany'))).toMatchObject(refusal('damaged'));

    const { child, ended } = startCommand(['restore', '-'], { DATABASE_URL });
    child.stdin.write(CUT);
    await once(child.stderr, 'data');
    expect(await dumpSchema(DATABASE_URL, 'public')).toBe(before);
    child.kill('SIGKILL');
    await ended;

    expect(await dumpSchema(DATABASE_URL, 'public')).toBe(before);
    expect(
      await query(DATABASE_URL, `SELECT FROM pg_namespace WHERE nspname !~ '^(pg_|inform|public)'`),
    ).toEqual([]);
  });

  test.skipIf(lacks('pgbouncer'))(
    "they work through a pooler, for a role that has only a schema, and leave another application's table alone",
    async () => {
      const role = unique('app');
      const adminUrl = await createDatabase(postgres.url);
      await query(
        adminUrl,
        `CREATE ROLE "${role}" LOGIN PASSWORD 'secret'; CREATE SCHEMA "Feed" AUTHORIZATION "${role}";
         CREATE EXTENSION pg_trgm; ALTER ROLE "${role}" SET search_path = "Feed";
         ALTER ROLE "${role}" SET DateStyle = 'SQL, DMY'`,
      );
      const direct = Object.assign(new URL(adminUrl), { username: role, password: 'secret' }).href;
      await query(direct, 'CREATE TABLE orders AS SELECT 1 AS id');
      await migrate(direct, MIGRATIONS);
      const bouncer = await startPgBouncer(direct);
      onTestFinished(bouncer.destroy);
      const env = { DATABASE_URL: bouncer.url };
      const withoutJobs = edited(/^\{"queue".*\n/gm, '');
      expect(await pipeInto(['restore', '-'], env, withoutJobs)).toMatchObject({ code: 0 });

      const { child, ended } = startCommand(['backup', '-'], env);
      const chunks: string[] = [];
      child.stdout.setEncoding('hex').on('data', (chunk) => chunks.push(chunk));

      expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining('Set REDIS_URL') });
      const text = gunzipSync(Buffer.from(chunks.join(''), 'hex')).toString();
      const { tables } = JSON.parse(text.split('\n')[1]);
      const all = await query(direct, `SELECT tablename FROM pg_tables WHERE schemaname = 'Feed' ORDER BY 1`);
      const others = all
        .map(({ tablename }) => tablename)
        .filter((name) => !tables.some((each) => each.name === name));
      expect(others).toEqual(['_prisma_migrations', 'orders']);
      expect(text).toMatch(/\t2016-\d\d-\d\d \d\d:/);
      expect(await query(direct, 'TABLE orders')).toEqual([{ id: 1 }]);
    },
  );

  test("an administrator's restore keeps the tables' owner and grants, and names a view in its way", async () => {
    const [owner, reader] = [unique('app'), unique('reports')];
    const DATABASE_URL = await createDatabase(postgres.url);
    await query(
      DATABASE_URL,
      `CREATE ROLE "${owner}" LOGIN PASSWORD 'secret'; CREATE ROLE "${reader}"; CREATE EXTENSION pg_trgm;
       GRANT CREATE ON SCHEMA public TO "${owner}";
       GRANT CREATE ON DATABASE "${new URL(DATABASE_URL).pathname.slice(1)}" TO "${owner}"`,
    );
    await migrate(
      Object.assign(new URL(DATABASE_URL), { username: owner, password: 'secret' }).href,
      MIGRATIONS,
    );
    await query(
      DATABASE_URL,
      `GRANT SELECT ON cards, reserved_versions TO "${reader}"; CREATE VIEW report AS SELECT title FROM cards`,
    );
    const listRights = `
      SELECT relname, relowner::regrole::text, relacl::text FROM pg_class
      WHERE relnamespace = 'public'::regnamespace AND relname <> 'report' ORDER BY 1`;
    const before = await query(DATABASE_URL, listRights);
    const restore = () => runCommand(['restore', backupFileOf('1')], { DATABASE_URL });

    expect(await restore()).toMatchObject(refusal('view report depends on table cards. Drop'));
    await query(DATABASE_URL, 'DROP VIEW report');
    expect(await restore()).toMatchObject({ code: 0, stderr: expect.stringContaining('rows checked') });

    expect(await query(DATABASE_URL, listRights)).toEqual(before);
  });

  test('an interrupted backup leaves no file or lock, and a replica can start while one runs', async () => {
    const DATABASE_URL = await createDatabase(postgres.url);
    await migrate(DATABASE_URL, MIGRATIONS);
    await holding(DATABASE_URL, 'LOCK TABLE cards');
    const file = join(testFolder(), 'feed.backup');
    writeFileSync(file, 'the one before');
    const { child, ended } = startCommand(['backup', '--force', file], { DATABASE_URL });
    const waiting = () => query(DATABASE_URL, 'SELECT FROM pg_locks WHERE NOT granted');
    await expect.poll(waiting).toHaveLength(1);

    expect(await migrate(DATABASE_URL, MIGRATIONS)).toEqual([]);
    child.kill('SIGINT');

    expect(await ended).toMatchObject(refusal('Interrupted'));
    expect(readdirSync(join(file, '..'))).toEqual(['feed.backup']);
    expect(readFileSync(file, 'utf8')).toBe('the one before');
    await expect.poll(waiting).toEqual([]);
  });
});
