import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createLog, withParameters, withSearchPath } from '@agent-center/runtime';
import { postgresTransport, prepareQueueSchema } from '@agent-center/runtime/queue';
import { migrate } from '@agent-center/store';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { locateFeed } from '../../packages/server/src/database/locate.ts';
import { awaitSchema } from '../../packages/server/src/database/schema.ts';
import { Admin } from '../support/actors.ts';
import { age } from '../support/cards.ts';
import { startEmbedded } from '../support/deployments.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { reservePort } from '../support/ports.ts';
import { query, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { removeFolder, scratchFolder, unique } from '../support/scratch.ts';
import { ROOT, runCommand } from '../support/server.ts';

// The real module finds the folder from the place of the bundle.
vi.mock('@agent-center/runtime/installation', () => ({ MIGRATIONS_FOLDER: 'prisma/migrations' }));

const CREATES = 'GRANT CREATE ON DATABASE $db TO $role';
const OWNS_PUBLIC = 'ALTER SCHEMA public OWNER TO $role';
const TRIGRAMS_APART = 'CREATE SCHEMA extensions; CREATE EXTENSION pg_trgm SCHEMA extensions';

describe.skipIf(lacks('postgres'))('a Postgres on which the role is no superuser', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres?.destroy());

  /** A new database and role. An administrator first runs `statements`, in which $db and $role name them. */
  async function provision(...statements: string[]) {
    const name = unique('app');
    await query(postgres.url, `CREATE DATABASE "${name}"`);
    const adminUrl = new URL(name, postgres.url).href;
    const asAdmin = (text: string) => query(adminUrl, text.replace(/\$db|\$role/g, `"${name}"`));
    const role = `CREATE ROLE $role LOGIN PASSWORD 'secret'; REVOKE CREATE ON SCHEMA public FROM PUBLIC`;
    await asAdmin([role, ...statements].join(';'));
    return { url: Object.assign(new URL(adminUrl), { username: name, password: 'secret' }).href, asAdmin };
  }

  /** As a replica of a cluster starts. It would wait for anything that it does not refuse. */
  function start(url: string, { migrates = true, log = createLog('silent', 'test') } = {}) {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    return awaitSchema(url, { migrates, waitsForPostgres: true, log, signal: stop.signal });
  }

  async function pooled(url: string, settings?: string[]) {
    const bouncer = await startPgBouncer(url, settings);
    onTestFinished(bouncer.destroy);
    return bouncer.url;
  }

  test('it runs in a schema of its own, with options, beside another application, and may create nothing else', async () => {
    const { url, asAdmin } = await provision(
      `${TRIGRAMS_APART}; GRANT USAGE ON SCHEMA extensions TO $role`,
      'CREATE SCHEMA "Feed" AUTHORIZATION $role; CREATE SCHEMA "bullmq_Feed" AUTHORIZATION $role',
      'CREATE TABLE agents (id int); CREATE TABLE _prisma_migrations (id int)',
    );
    const DATABASE_URL = `${url}?schema=Feed&options=-c work_mem=8MB`;
    const { site, server, destroy } = await startEmbedded({ DATABASE_URL });
    onTestFinished(destroy);
    const admin = await Admin.signIn(site);

    const card = await (await admin.addAgent()).reports({ title: 'The nightly backup finished' });

    expect(await admin.cards({ q: 'nightly' })).toMatchObject([{ id: card.id }]);
    expect((await admin.get('/queue')).body).toMatchObject({ workers: 1 });
    expect(await asAdmin('SELECT FROM public.agents')).toEqual([]);
    await age(withSearchPath(url, 'Feed'), card, 91);
    expect(await runCommand(['prune'], { DATABASE_URL })).toMatchObject({ stdout: 'Deleted 1 card.\n' });
    expect(server.output).not.toMatch(/"level":"(warn|error)"/);
  });

  test('replicas that start together make a missing schema, whatever its name, and ingest waits for it', async () => {
    const schema = 'Our "feed", a\\b';
    const url = withParameters((await provision(CREATES)).url, { schema });

    const feeds = await Promise.all([start(url, { migrates: false }), start(url), start(url)]);

    for (const feed of feeds) {
      expect(feed).toMatchObject({ schema, warnings: [] });
      expect(await query(feed.url, 'SELECT FROM cards')).toEqual([]);
    }
    await prepareQueueSchema(feeds[0].url, schema);
  });

  test('a feed that version 1.0.0 put in public stays in use, though the URL names another schema', async () => {
    const { url, asAdmin } = await provision(CREATES, OWNS_PUBLIC, 'CREATE SCHEMA tried AUTHORIZATION $role');
    const released = scratchFolder();
    onTestFinished(() => removeFolder(released));
    cpSync(join(ROOT, 'prisma/migrations/0001_feed'), join(released, '0001_feed'), { recursive: true });
    await migrate(url, released);
    await migrate(url, released, { schema: 'tried' });

    for (const schema of ['missing', 'tried']) {
      expect(await start(`${url}?schema=${schema}`)).toMatchObject({
        schema: 'public',
        warnings: [
          expect.stringContaining(`names the schema ${schema}, but this database has its feed in public`),
        ],
      });
    }

    const other = Object.assign(new URL(url), { username: unique('other') });
    await asAdmin(`CREATE ROLE "${other.username}" LOGIN PASSWORD 'secret';
      GRANT SELECT ON ALL TABLES IN SCHEMA public TO "${other.username}";
      CREATE SCHEMA second AUTHORIZATION "${other.username}"`);
    await expect(start(other.href)).rejects.toThrow(/may not write to the feed.*role that owns/);
    expect((await start(other.href, { migrates: false })).warnings).toEqual([
      expect.stringContaining('may not write to the feed'),
    ]);
    expect(await locateFeed(`${other.href}?schema=second`, { creates: true })).toMatchObject({
      schema: 'second',
      warnings: [],
    });
  });

  test.for<[string, string[], string, RegExp]>([
    ['no right to make the schema', [], '?schema=feed', /may not create it. Run `CREATE SCHEMA "feed" AUTH/],
    ['no right to use the schema', ['CREATE SCHEMA feed'], '?schema=feed', /Run `GRANT USAGE, CREATE ON/],
    ['no schema on the path', [], '?options=-csearch_path=gone', /has no schema.*\?schema=/],
    [
      'no right to make tables',
      ['CREATE EXTENSION pg_trgm'],
      '',
      /schema public. Grant this role USAGE and CREATE/,
    ],
    ['no right to make the extension', [OWNS_PUBLIC], '', /run `CREATE EXTENSION pg_trgm`/],
    [
      'no right to the extension',
      [OWNS_PUBLIC, TRIGRAMS_APART],
      '',
      /USAGE on the schema that holds pg_trgm/,
    ],
    [
      'a table in the way',
      [CREATES, OWNS_PUBLIC, 'CREATE TABLE agents ()'],
      '',
      /"agents" already.*\?schema=/,
    ],
    ['no TLS', [], '?sslmode=require', /does not support SSL.*sslmode=disable/],
    ['no TLS where it is preferred', [], '?sslmode=prefer', /does not support SSL.*sslmode=disable/],
  ])('with %s, it is refused with the cure', async ([, statements, parameters, refusal]) => {
    await expect(start((await provision(...statements)).url + parameters)).rejects.toThrow(refusal);
  });

  test('a URL that cannot be read is refused without its password', async () => {
    await expect(start('postgresql://app:se/cr#et@127.0.0.1/feed')).rejects.toThrow(
      /^Postgres cannot be used: Invalid URL\. .*DATABASE_PASSWORD\.$/,
    );
  });

  test('a database that cannot hold every character is warned of', async () => {
    await query(postgres.url, `CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0`);
    const { warnings } = await locateFeed(new URL('latin', postgres.url).href, { creates: true });
    expect(warnings).toEqual([expect.stringContaining('encoding is LATIN1')]);
  });

  test('a replica waits for as long as Postgres is read-only, and says why', async () => {
    const readOnly = 'ALTER ROLE $role SET default_transaction_read_only';
    const { url, asAdmin } = await provision(CREATES, OWNS_PUBLIC, `${readOnly} = on`);
    const log = createLog('silent', 'test');
    const warn = vi.spyOn(log, 'warn');

    const started = start(url, { log });

    await expect.poll(() => warn.mock.lastCall?.[0]['err'].message).toMatch(/read-only.*the primary/);
    await asAdmin(`${readOnly} = off`);
    await started;

    // Ingest can queue posts meanwhile.
    await asAdmin(`${readOnly} = on`);
    expect((await start(url, { migrates: false })).warnings).toEqual([expect.stringContaining('read-only')]);
  });

  test('the queue names the right that it lacks, and needs no temporary tables', async () => {
    const { url, asAdmin } = await provision('REVOKE TEMPORARY ON DATABASE $db FROM PUBLIC');
    const { message } = await prepareQueueSchema(url, 'public').then(
      expect.unreachable as never,
      (error) => error,
    );
    expect(message).toMatch(/permission denied for database/);
    await asAdmin(/`(.*)`/.exec(message)[1]);
    await prepareQueueSchema(url, 'public');

    const transport = postgresTransport(url, createLog('silent', 'test'));
    onTestFinished(transport.close);
    const tasks = [{ id: randomUUID() }, { id: randomUUID(), rank: 2 }];
    await transport.taskQueue('pings').add(tasks);
    await transport.taskQueue('pings').add(tasks);
    expect(await asAdmin('SELECT id FROM bullmq.job ORDER BY priority')).toEqual(
      tasks.map(({ id }) => ({ id })),
    );
  });

  describe.skipIf(lacks('pgbouncer'))('behind PgBouncer', () => {
    test('the queue is refused in one line, and so are options', async () => {
      const DATABASE_URL = await pooled((await provision(CREATES, OWNS_PUBLIC)).url);

      const { code, stderr } = await runCommand(['serve', '--port', String(await reservePort())], {
        DATABASE_URL,
      });

      expect(code).toBe(1);
      expect(stderr).toMatch(/^error: The queue cannot be kept in Postgres behind a pooler.*REDIS_URL.*\n$/);
      await expect(start(`${DATABASE_URL}?options=-cwork_mem=8MB`)).rejects.toThrow(/options.*ALTER ROLE/);
    });

    test('one that drops options needs the schema on the role, and the queue is still refused', async () => {
      const { url, asAdmin } = await provision(CREATES);
      const dropsOptions = ['ignore_startup_parameters = options'];
      const first = await pooled(url, dropsOptions);

      const { message } = await start(`${first}?schema=feed`).catch((error) => error);
      expect(message).toMatch(/does not pass on the schema feed/);
      await asAdmin(/`(.*)`/.exec(message)[1]);

      const feed = await start(`${await pooled(url, dropsOptions)}?schema=feed`);
      expect(await query(feed.url, 'SELECT FROM cards')).toEqual([]);
      await expect(prepareQueueSchema(feed.url, 'feed')).rejects.toThrow(/behind a pooler/);
    });
  });
});
