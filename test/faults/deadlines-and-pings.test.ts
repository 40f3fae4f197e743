import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { Admin } from '../support/actors.ts';
import { hire } from '../support/blockers.ts';
import { distinctPosts, inAnHour } from '../support/cards.ts';
import { startCluster, TO_LOOPBACK } from '../support/deployments.ts';
import { cardOf, escalate, stepReceiver } from '../support/escalations.ts';
import { restart } from '../support/own-server.ts';
import { query } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { deviceOf, startDevice } from '../support/receiver.ts';
import { teamOn } from '../support/team.ts';
import { whileWritesStall } from './storm/writers.ts';

const URGENT = { type: 'input.needed', category: 'attention', priority: 'urgent' };

describe.skipIf(lacks('postgres', 'redis-server'))('deadlines and pings, with two of each service', () => {
  const own: any = {};
  const test = teamOn(own);
  beforeAll(async () => {
    Object.assign(
      own,
      await startCluster({ gateway: false, settings: { ...TO_LOOPBACK, RATE_LIMIT_PER_MINUTE: '0' } }),
    );
    own.admin = await Admin.signIn(own.site);
  });
  afterAll(() => own.destroy?.());

  const kill = (servers) => Promise.all(servers.map((server) => server.stop('SIGKILL')));
  const start = (servers) => Promise.all(servers.map((server) => server.start()));
  const detailOf = async (inbox, { id }) => (await inbox.get(`/notifications/${id}`)).body;
  const everyAlarm = async (inbox) => [
    ...(await inbox.cards({ type: 'agent.silent' })),
    ...(await inbox.cards({ type: 'agent.silent', archived: true })),
  ];

  test('a storm of 1,000 agents with one ask is one row, and at most three pushes', async ({
    fleet,
    agent,
    inbox,
  }) => {
    const device = await deviceOf(inbox);
    const inWaves = async (run) => {
      for (let wave = 0; wave < 20; wave++)
        await Promise.all(Array.from({ length: 50 }, (_, n) => run(wave * 50 + n)));
    };
    const agents = [];
    await inWaves(async () => agents.push(await own.admin.addAgent({ fleet })));

    await inWaves((n) =>
      agents[n].reports({ ...URGENT, title: `The credential expired in run ${n}`, group_key: `run-${n}` }),
    );
    await expect.poll(() => device.titles().join()).toMatch(/\d agents: The credential expired/);
    await agent.reports({ ...URGENT, title: 'Marker' });

    await expect.poll(() => JSON.stringify(device.pushes()), { timeout: 60_000 }).toContain('Marker');
    expect(device.titles().filter((title) => !title.includes('Marker')).length).toBeLessThanOrEqual(3);
    expect((await inbox.get('/blockers')).body.items).toMatchObject([{ agents: 1000 }]);
  }, 300_000);

  test('a ping outlives the worker that was sending it, and the loss of its job', async ({
    agent,
    inbox,
  }) => {
    const device = await deviceOf(inbox);
    device.answers.push('hang');
    await agent.reports(URGENT);
    await expect.poll(() => device.requests).toHaveLength(1);

    await kill(own.workers);
    const redis = new Redis(own.site.redisUrl);
    await redis.del(await redis.keys('agent-center:pings:*'));
    redis.disconnect();
    await own.workers[0].start();

    await expect.poll(device.pushes).toHaveLength(2);
  });

  test('a backlog raises no alarm for a post that is waiting in it', async ({ agent, inbox }) => {
    await agent.reports({ expect_again_in: '1h' });
    await agent.reports({ group_key: 'quiet', expect_again_in: '1h' });
    await kill(own.workers);
    // So much that the next post is applied in a later transaction.
    for (let batch = 0; batch < 6; batch++) {
      const filler = Array(100).fill({ type: 'job.done', title: 'Filler', body: 'x'.repeat(4000) });
      await agent.postsBatch(filler).set('prefer', 'respond-async');
    }
    await agent.posts({ expect_again_in: '1h' }).set('prefer', 'respond-async').expect(202);
    // Both deadlines pass while that post waits, and well before a worker sees any of this.
    const due = new Date();
    await query(
      own.site.databaseUrl,
      'UPDATE cards SET expect_again_in = 1, expected_by = $1 WHERE agent_id = $2',
      [due.toISOString(), agent.record.id],
    );
    await expect.poll(() => Date.now() - due.getTime()).toBeGreaterThan(1000);
    await start(own.workers);

    await expect.poll(() => everyAlarm(inbox)).toMatchObject([{ title: 'Went silent: quiet' }]);
  });

  test('a step is sent once through a crash, and not for an ask whose resolve is still queued', async ({
    fleet,
    agent,
    inbox,
  }) => {
    const sql = (text, values = []) => query(own.site.databaseUrl, text, values);
    const hook = await stepReceiver(own.admin, fleet);
    await escalate(own.admin, { match: { fleet }, steps: [{ after: 0, destination: hook.id }] });

    async function crashInMidStep() {
      const first = await agent.reports({ ...URGENT, title: 'May I go on?' });
      // So many that the blocker comes due in several transactions, which the two workers race for.
      const asks = distinctPosts(100, () => ({ ...URGENT, blocked_on: fleet }));
      for (const each of await hire(own.admin, fleet, 3)) await each.postsBatch(asks).expect(200);
      await expect
        .poll(() => sql(`SELECT FROM pg_locks WHERE NOT granted AND relation = 'sent_steps'::regclass`))
        .not.toEqual([]);
      await kill(own.workers);
      return first;
    }
    const resolved = await whileWritesStall(own.site.databaseUrl, crashInMidStep, 'sent_steps');
    // The step was due before any of this was sent.
    const filler = Array(100).fill({ type: 'job.done', title: 'Filler', body: 'x'.repeat(4000) });
    for (let batch = 0; batch < 6; batch++) await agent.postsBatch(filler).set('prefer', 'respond-async');
    await agent.resolves().set('prefer', 'respond-async').expect(202);
    await start(own.workers);

    const unsent = () =>
      sql('SELECT id FROM cards WHERE fleet = $1 AND waiting_since IS NOT NULL AND escalated_at IS NULL', [
        fleet,
      ]);
    await expect.poll(unsent).toEqual([{ id: resolved.id }]);
    await expect.poll(hook.pings).toMatchObject([{ count: 300 }]);
    expect(await sql(`SELECT FROM timeline_entries WHERE kind = 'escalated'`)).toHaveLength(1);
    expect(await cardOf(inbox, resolved)).toMatchObject({
      archived_at: expect.any(String),
      escalation: null,
    });
  });

  test('an alarm is raised while Redis refuses to publish', async ({ agent, inbox }) => {
    await own.redis.call('ACL', 'SETUSER', 'default', '-publish');
    onTestFinished(() => own.redis.call('ACL', 'SETUSER', 'default', '+publish'));

    await agent.posts({ group_key: 'quiet', expect_again_in: 1 }).set('prefer', 'respond-async').expect(202);

    await expect.poll(() => everyAlarm(inbox)).toMatchObject([{ title: 'Went silent: quiet' }]);
    expect(own.workers.map(({ output }) => output).join()).toContain('A wake-up could not be published');
  });

  test('outages put off a deadline for two periods of uptime at most', async ({ agent, inbox }) => {
    const sql = (text, values = []) => query(own.site.databaseUrl, text, values);
    const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
    const [dead, interrupted] = [
      await agent.reports({ group_key: 'dead', expect_again_in: '25h' }),
      await agent.reports({ group_key: 'interrupted', expect_again_in: '25h' }),
    ];
    // The workers have recorded the uptime of this cluster.
    await expect.poll(() => sql(`SELECT FROM uptime_spans WHERE fleet = ''`)).not.toEqual([]);
    await sql('UPDATE agents SET created_at = $1 WHERE id = $2', [hoursAgo(99), agent.record.id]);
    for (const hours of [73, 49, 25])
      await sql(`INSERT INTO uptime_spans VALUES ('', $1, $2)`, [hoursAgo(hours), hoursAgo(hours - 23.9)]);
    const comesDue = ({ id }, silentHours) =>
      sql('UPDATE cards SET last_seen_at = $1, expected_by = $2 WHERE id = $3', [
        hoursAgo(silentHours),
        hoursAgo(0),
        id,
      ]);

    await comesDue(dead, 49);
    await comesDue(interrupted, 25);

    const hoursLeft = async (card) =>
      Math.round((Date.parse((await detailOf(inbox, card)).expected_by) - Date.now()) / 3_600_000);
    await expect.poll(() => Promise.all([dead, interrupted].map(hoursLeft))).toEqual([2, 25]);
    expect(await everyAlarm(inbox)).toEqual([]);
  });

  test('while posts cannot get in there is no alarm, and afterwards the period starts again', async ({
    agent,
    inbox,
  }) => {
    const card = await agent.reports({ expect_again_in: '1h' });
    const snoozed = await agent.reports({ group_key: 'snoozed' });
    await inbox.triages(snoozed, 'snooze', { until: inAnHour() }).expect(200);

    await kill(own.ingests);
    const outage = new Date().toISOString();
    const comesDue = (column, { id }) =>
      query(own.site.databaseUrl, `UPDATE cards SET ${column} = $1 WHERE id = $2`, [outage, id]);
    await comesDue('expected_by', card);
    await comesDue('snoozed_until', snoozed);
    // The snooze's end shows that the workers have passed that time.
    await expect.poll(async () => (await detailOf(inbox, snoozed)).snoozed_until).toBeNull();
    expect(await detailOf(inbox, card)).toMatchObject({ expected_by: outage });

    // A gap counts as an outage only after some seconds.
    await expect.poll(() => Date.now() - Date.parse(outage)).toBeGreaterThan(3000);
    const anHourOn = Date.parse(inAnHour());
    await start([own.ingests[0]]);

    await expect
      .poll(async () => Date.parse((await detailOf(inbox, card)).expected_by))
      .toBeGreaterThan(anHourOn);
    expect(await everyAlarm(inbox)).toEqual([]);
  });

  test('each attempt checks its address again, and only a host that is allowed by name gets through', async ({
    inbox,
  }) => {
    const [device, named] = [await deviceOf(inbox), await startDevice()];
    await kill(own.workers);
    await Promise.all(
      [own.workers[0], ...own.apis].map((server) =>
        restart(server, { ALLOW_PRIVATE_DESTINATIONS: 'localhost' }),
      ),
    );
    const endpoint = `http://localhost:${named.port}/push`;
    const { body: allowed } = await inbox.post('/devices', { ...named.subscription, endpoint }).expect(200);
    expect((await inbox.post(`/devices/${allowed.id}/test`)).body.status).toBe('sent');

    const { body } = await inbox.post(`/devices/${device.record.id}/test`).expect(200);

    expect(body).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('ALLOW_PRIVATE_DESTINATIONS'),
    });
    expect(device.requests).toEqual([]);
  });
});
