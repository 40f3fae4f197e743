import { expect, onTestFinished } from 'vitest';
import { ask, hire } from '../../support/blockers.ts';
import { startPagerDuty } from '../../support/pagerduty.ts';
import { query } from '../../support/postgres.ts';
import { test } from '../../support/scenario.ts';

async function pageWith(admin, fleet, fields = {}) {
  const service = await startPagerDuty();
  const { url, routing_key } = service;
  const { body } = await admin
    .post('/destinations', { kind: 'pagerduty', url, routing_key, match: { fleet }, ...fields })
    .expect(201);
  const at = `/destinations/${body.id}`;
  onTestFinished(async () => void (await admin.delete(at)));
  return { ...service, record: body, at };
}

test('an incident is acknowledged when its ask is taken, pages again after a release, and ends with the ask', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const { incidents, statuses, routing_key, record } = await pageWith(admin, fleet);
  await agent.reports({ type: 'job.done', category: 'activity', group_key: 'done' });
  const fields = {
    group_key: 'region',
    priority: 'urgent',
    body: '**Which**?',
    source_link: 'https://ci.example/1',
  };
  const card = await agent.reports(ask('Choose a region', fields));

  await expect.poll(statuses).toEqual(['triggered']);
  expect(incidents[0].trigger).toMatchObject({
    links: [{ href: 'https://ci.example/1', text: 'Open ci.example' }],
    payload: {
      summary: `${agent.record.name}: Choose a region`,
      severity: 'critical',
      source: agent.record.slug,
      group: fleet,
      custom_details: { text: 'Which?' },
    },
  });
  await agent.reports(ask('Choose a region', fields));
  await inbox.triages(card, 'take').expect(200);
  await expect.poll(statuses).toEqual(['acknowledged']);
  await inbox.triages(card, 'release').expect(200);
  await expect.poll(statuses).toEqual(['resolved', 'triggered']);
  await agent.resolves('region').expect(200);

  await expect
    .poll(() => incidents.map(({ actions }) => actions.join()))
    .toEqual(['trigger,acknowledge,resolve', 'trigger,resolve']);
  const shown = [
    record,
    (await admin.get('/destinations')).body,
    (await admin.get('/audit').expect(200)).body,
  ];
  expect(JSON.stringify(shown)).not.toContain(routing_key);
});

test('a burst is one incident for each lone ask and one for a blocker, which lasts until its last ask ends', async ({
  admin,
  fleet,
  agent,
}) => {
  const { incidents, statuses } = await pageWith(admin, fleet);
  const [first, second] = await hire(admin, fleet, 2);
  const keys = ['north', 'south', 'east', 'west'];
  for (const each of [first, second]) await each.reports(ask(`Approve ${fleet}`, { group_key: 'shared' }));
  await agent.postsBatch(keys.map((group_key) => ask(`Go ${group_key}?`, { group_key })));
  await expect.poll(statuses).toEqual(Array(5).fill('triggered'));

  await first.resolves('shared').expect(200);
  for (const key of keys) await agent.resolves(key).expect(200);
  await expect
    .poll(() => incidents.filter(({ status }) => status !== 'resolved'))
    .toMatchObject([{ trigger: { payload: { summary: expect.stringContaining('Approve') } } }]);
  await second.resolves('shared').expect(200);
  await expect.poll(statuses).toEqual(Array(5).fill('resolved'));
});

test('after an outage, nobody is paged for an ask that ended meanwhile', async ({ admin, fleet, agent }) => {
  const { incidents, outage, at } = await pageWith(admin, fleet);
  outage.status = 429;
  await agent.reports(ask('Choose a region', { group_key: 'region' }));
  await expect.poll(() => outage.refused).toBeGreaterThan(0);
  await agent.resolves('region').expect(200);
  const log = async () => (await admin.get(`${at}/pings`)).body.items;
  await expect.poll(log).toMatchObject([{ title: expect.stringMatching(/^Resolved/) }, { status: 'failed' }]);
  outage.status = undefined;

  await expect.poll(log).toMatchObject([{ status: 'sent' }, { status: 'failed' }]);
  expect(incidents).toEqual([]);
});

test('a summary that a worker of an older release wrote becomes an incident for its ask', async ({
  site,
  admin,
  fleet,
  agent,
}) => {
  const card = await agent.reports(ask('Choose a region'));
  const { record, incidents } = await pageWith(admin, fleet);
  const content = {
    kind: 'summary',
    title: '1 new card',
    text: '',
    priority: 'high',
    path: '/',
    count: 1,
    cards: [card],
  };
  await query(
    site.databaseUrl,
    `WITH ping AS (INSERT INTO pings VALUES (gen_random_uuid(), $1, $2, 'pending', 0, NULL, now()) RETURNING id),
       earlier AS (UPDATE destinations SET created_at = '2000-01-01' WHERE id = $1)
     INSERT INTO notices (destination_id, card_id, episode, priority, ping_id) SELECT $1, $3, '2999-01-01', 4, id FROM ping`,
    [record.id, content, card.id],
  );
  // A test wakes the worker's search for pending pings.
  await admin.post(`/destinations/${record.id}/test`).expect(200);

  await expect
    .poll(() => incidents.map(({ trigger }) => trigger.payload.summary).sort())
    .toEqual(['A test from Agent Center', `${agent.record.name}: Choose a region`]);
});

test('a test resolves the incident that it opens, and names a wrong key', async ({ admin, fleet }) => {
  const [right, wrong] = [
    await pageWith(admin, fleet),
    await pageWith(admin, fleet, { routing_key: 'a'.repeat(32) }),
  ];

  expect((await admin.post(`${right.at}/test`)).body).toMatchObject({ status: 'sent' });
  expect((await admin.post(`${wrong.at}/test`)).body).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('Check the routing key'),
  });
  await expect.poll(right.statuses).toEqual(['resolved']);
});
