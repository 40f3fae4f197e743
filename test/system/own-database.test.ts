import { readdirSync } from 'node:fs';
import { createLog } from '@agent-center/runtime';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, onTestFinished, test as base } from 'vitest';
import { postgresBackend } from '../../packages/runtime/src/queue/postgres-backend.ts';
import { Admin, Caller } from '../support/actors.ts';
import { age } from '../support/cards.ts';
import { startEmbedded } from '../support/deployments.ts';
import { eventually } from '../support/eventually.ts';
import { restart } from '../support/own-server.ts';
import { reservePort } from '../support/ports.ts';
import { createDatabase, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { runCommand } from '../support/server.ts';
import { agentSpan, sendSpans } from '../support/spans.ts';

const test = base.skipIf(lacks('postgres'));

let postgres;
beforeAll(async () => void (postgres = await startPostgres(['timezone=Pacific/Kiritimati'])));
afterAll(() => postgres?.destroy());

describe('one process on a database of its own, neither of them in UTC, under a path', () => {
  const PUBLIC_URL = 'https://feed.example/agents';
  let embedded, site, admin, metricsPort;

  beforeAll(async () => {
    metricsPort = await reservePort();
    const databaseUrl = await createDatabase(postgres.url);
    embedded = await startEmbedded({
      DATABASE_URL: databaseUrl.replace('postgresql:', 'postgresql+psycopg:'),
      TZ: 'America/Los_Angeles',
      PUBLIC_URL: `${PUBLIC_URL}/`,
      METRICS_PORT: String(metricsPort),
    });
    const base = `${embedded.server.url}/agents`;
    site = { ...embedded.site, apis: [base], ingests: [base], databaseUrl };
    admin = await Admin.signIn(site);
  });
  afterAll(() => embedded?.destroy());

  test('it keeps nothing in the home, and every time is UTC', async () => {
    const start = new Date().toISOString();
    const agent = await admin.addAgent();
    const card = await agent.reports();
    await admin.triages(card, 'read');
    await admin.triages(card, 'snooze', { until: '2131-05-04T09:00:00' });

    const { body } = await admin.get(`/notifications/${card.id}`);
    const [listed] = (await admin.get('/agents')).body;
    const times = [
      start,
      listed.created_at,
      body.first_seen_at,
      listed.last_seen_at,
      body.history[0].seen_at,
      body.read_at,
      new Date().toISOString(),
    ];
    expect(times).toEqual(times.toSorted());
    expect(body.snoozed_until).toBe('2131-05-04T09:00:00.000Z');
    expect(readdirSync(embedded.home)).toEqual([]);
  });

  test('a snooze ends by the clock', async () => {
    const agent = await admin.addAgent();
    const card = await agent.reports();
    await eventually(() =>
      admin.triages(card, 'snooze', { until: new Date(Date.now() + 500).toISOString() }).expect(200),
    );

    await expect.poll(() => admin.cards({ agent: agent.record.slug })).toHaveLength(1);
  });

  test('the cookie, receipts, pages, skill and MCP all carry the path', async () => {
    const agent = await admin.addAgent();
    const get = (path) => supertest(site.apis[0]).get(path).expect(200);

    await new Caller(site)
      .post('/session', { password: site.password })
      .expect('set-cookie', /Path=\/agents;.*Secure/);
    await agent
      .posts()
      .set('prefer', 'respond-async')
      .expect('location', /^\/agents\/api\/v1\/me\/receipts\//);
    await admin.post('/prune').set('origin', 'https://feed.example').expect(200);
    expect((await get('/docs')).text).toContain('<base href="/agents/"');
    expect((await get('/openapi.json')).body.servers).toEqual([{ url: '/agents' }]);
    expect((await get('/api/v1/skill.md')).text).toContain(`${PUBLIC_URL}/api/v1/guide.md`);
    await supertest(site.apis[0])
      .post('/mcp')
      .set(agent.headers)
      .send({ jsonrpc: '2.0', id: 1, method: 'ping' })
      .expect(200);
  });

  test('metrics are on their own port only', async () => {
    await (await admin.addAgent()).reports();

    const { text } = await supertest(`http://127.0.0.1:${metricsPort}`).get('/metrics').expect(200);

    expect(text).toMatch(/^agent_center_messages_accepted_total [1-9]/m);
    expect(text).toMatch(/^agent_center_backlog_jobs\{queue="posts"\} \d/m);
    await supertest(embedded.server.url).get('/metrics').expect(404);
  });

  test('every message that is applied was counted as accepted, those of spans too', async () => {
    await sendSpans(await admin.addAgent(), agentSpan('nightly')).expect(200);

    async function countInQueue(): Promise<number> {
      const { text } = await supertest(`http://127.0.0.1:${metricsPort}`).get('/metrics');
      const series = [...text.matchAll(/^agent_center_messages_(accepted|applied)_total\S* (\d+)/gm)];
      return series.reduce((sum, [, name, count]) => sum + (name === 'accepted' ? 1 : -1) * Number(count), 0);
    }
    await expect.poll(countInQueue).toBe(0);
  });

  test('the prune command uses DATABASE_URL directly, and RETENTION_DAYS=0 keeps everything', async () => {
    await age(site.databaseUrl, await (await admin.addAgent()).reports(), 10);
    const prune = async (RETENTION_DAYS) =>
      (await runCommand(['prune'], { DATABASE_URL: site.databaseUrl, RETENTION_DAYS })).stdout;

    expect(await prune('0')).toBe('Deleted 0 cards.\n');
    expect(await prune('9')).toBe('Deleted 1 card.\n');
  });
});

test.skipIf(lacks('redis-server'))(
  'given REDIS_URL, one process queues there, and warns if it can lose posts',
  async () => {
    const redis = await startRedis(['--save', '']);
    onTestFinished(redis.destroy);
    const { site, server, destroy } = await startEmbedded({
      DATABASE_URL: await createDatabase(postgres.url),
      REDIS_URL: redis.url,
    });
    onTestFinished(destroy);

    await (await (await Admin.signIn(site)).addAgent()).posts().expect(201);

    expect(await redis.call('KEYS', '*posts*')).not.toEqual([]);
    await expect.poll(() => server.output).toContain('appendonly yes');
  },
);

test('one process prunes by itself, at once and then daily', async () => {
  const DATABASE_URL = await createDatabase(postgres.url);
  const { site, server, destroy } = await startEmbedded({ DATABASE_URL, PRUNE_EVERY_HOURS: '0' });
  onTestFinished(destroy);
  const admin = await Admin.signIn(site);
  await age(DATABASE_URL, await (await admin.addAgent()).reports(), 91);

  await restart(server, { PRUNE_EVERY_HOURS: undefined });

  await expect.poll(admin.cards).toEqual([]);
  const backend = postgresBackend(DATABASE_URL, createLog('silent', 'test'));
  onTestFinished(backend.close);
  expect(await backend.queue('retention').getJobSchedulers()).toMatchObject([{ every: 86_400_000 }]);
});
