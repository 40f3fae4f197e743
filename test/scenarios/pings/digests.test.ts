import { openDatabase } from '@agent-center/store';
import { addScheduledDigest, readDigest } from '@agent-center/store/digest';
import { findDestination } from '@agent-center/store/pings';
import { expect, onTestFinished } from 'vitest';
import type { Admin } from '../../support/actors.ts';
import { ask } from '../../support/blockers.ts';
import { applyConfig, exportConfig, summaryOf } from '../../support/config.ts';
import { erase, newPassword } from '../../support/erasing.ts';
import { query } from '../../support/postgres.ts';
import { startReceiver } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';

/** It is days away, so that none comes due by itself while a test runs. */
const farDay = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString('en', { weekday: 'long' });
const SCHEDULE = { days: [farDay], at: '9:00', time_zone: 'Asia/Tokyo' };

async function addDestination(admin: Admin, fleet: string, fields: object = {}) {
  const receiver = await startReceiver();
  const sent = {
    kind: 'webhook',
    url: `${receiver.url}/topic`,
    match: { fleet },
    digest: SCHEDULE,
    digests_only: true,
  };
  const { body } = await admin.post('/destinations', { ...sent, ...fields }).expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  const path = `/destinations/${body.id}`;
  const log = async () => (await admin.get(`${path}/pings`).expect(200)).body.items;
  return { ...receiver, record: body, path, log };
}

test('after an outage of weeks, one digest of its own fleet is sent, and is tried again', async ({
  admin,
  site,
  agent,
  fleet,
}) => {
  const hook = await addDestination(admin, fleet);
  await agent.reports(ask('Approve the refund'));
  await (await admin.addAgent({ fleet: `${fleet}-b` })).reports(ask('Not for them'));
  hook.answers.push([503]);
  const [covered_until, due_at] = [28, 21].map((days) =>
    new Date(Date.now() - days * 86_400_000).toISOString(),
  );

  await query(site.databaseUrl, 'UPDATE destinations SET digest = digest || $2 WHERE id = $1', [
    hook.record.id,
    { covered_until, due_at },
  ]);

  await expect
    .poll(hook.log)
    .toMatchObject([{ title: 'Digest: 1 ask waiting', status: 'sent', attempts: 2 }]);
  const [, { type, data }] = hook.json();
  expect(type).toBe('ping.digest');
  expect(data.digest).toMatchObject({
    since: covered_until,
    fleet,
    waiting: { items: [{ title: 'Approve the refund' }] },
  });
  const { body: after } = await admin.patch(hook.path, { name: 'Weekly' }).expect(200);
  expect(after).toMatchObject({
    next_digest_at: hook.record.next_digest_at,
    digests_only: true,
    escalations_only: false,
  });
  await admin.post(`${hook.path}/digest`).expect(200);
  await expect.poll(() => hook.json()[2]?.data.digest.since).toBe(data.digest.until);
});

test('of several workers that have counted one digest, only one stores it', async ({
  admin,
  site,
  fleet,
}) => {
  const hook = await addDestination(admin, fleet);
  const db = openDatabase(site.databaseUrl, 3);
  onTestFinished(() => db.$disconnect());
  const destination = await findDestination(db, hook.record.id);
  const digest = await readDigest(db, 'all', { since: hook.record.created_at, fleet });

  await Promise.all([1, 2, 3].map(() => addScheduledDigest(db, destination, digest)));

  expect(await hook.log()).toHaveLength(1);
});

test("Slack and ntfy get a digest in which an agent's words stay text", async ({ admin, agent, fleet }) => {
  const title = '<!channel> *Pay* [here](https://example.com)';
  await agent.reports(ask(title));
  const [slack, ntfy] = [
    await addDestination(admin, fleet, { kind: 'slack' }),
    await addDestination(admin, fleet, { kind: 'ntfy' }),
  ];

  await Promise.all([slack, ntfy].map(({ path }) => admin.post(`${path}/digest`).expect(200)));
  for (const { json } of [slack, ntfy]) await expect.poll(json).not.toEqual([]);

  const line = `\n• ${agent.record.name}: ${title}`;
  const [{ text, blocks }] = slack.json();
  expect(text).toContain('&lt;!channel&gt; *Pay* [here]\u200b(');
  expect(blocks.flatMap(({ elements: [section] }) => section.elements)).toContainEqual({
    type: 'text',
    text: line,
  });
  expect(ntfy.json()[0].message).toContain(`(Asia/Tokyo), fleet ${fleet}\n\nStill waiting: 1 ask${line}`);
});

test('a schedule that cannot work is refused with the reason', async ({ admin, fleet }) => {
  const { path } = await addDestination(admin, fleet);
  const pager = { kind: 'pagerduty', routing_key: 'a'.repeat(32), digest: undefined, digests_only: false };
  const { path: pagerPath } = await addDestination(admin, fleet, pager);
  const refusal = async (at: string, change: object) =>
    (await admin.patch(at, change).expect(422)).body.detail;

  expect(await refusal(path, { digest: { ...SCHEDULE, time_zone: 'Mars/Base' } })).toContain('Europe/Lisbon');
  expect(await refusal(path, { digest: { ...SCHEDULE, days: [] } })).toContain('at least one day');
  expect(await refusal(path, { digest: null })).toContain('turn digests_only off');
  expect(await refusal(pagerPath, { digest: SCHEDULE })).toContain('PagerDuty would open an incident');
  await admin.post(`${pagerPath}/digest`).expect(409);
  const { body } = await admin.patch(path, { digest: null, digests_only: false }).expect(200);
  expect(body).toMatchObject({ digest: null, next_digest_at: null, escalations_only: false });
});

test('a configuration holds a schedule, and applying it leaves the next digest as it is', async ({
  admin,
  site,
  fleet,
}) => {
  const lead = await admin.addViewer({ roles: { [fleet]: 'fleet_admin' } });
  const { url } = await startReceiver();
  const entry = {
    name: 'Weekly',
    kind: 'webhook',
    url,
    match: { fleet },
    digest: SCHEDULE,
    digests_only: true,
  };
  const apply = (fields = {}) =>
    applyConfig(lead, { source: fleet, destinations: [{ ...entry, ...fields }] });
  const stored = async () => (await lead.get('/destinations').expect(200)).body.items[0];
  await apply();
  const { id } = await stored();
  onTestFinished(async () => void (await admin.delete(`/destinations/${id}`)));
  const due_at = '2999-01-01T00:00:00.000Z';
  await query(site.databaseUrl, 'UPDATE destinations SET digest = digest || $2 WHERE id = $1', [
    id,
    { due_at },
  ]);

  expect(summaryOf(await apply())).toEqual([]);
  await apply({ min_priority: 'high' });

  expect(await stored()).toMatchObject({ min_priority: 'high', next_digest_at: due_at });
  const digest = { ...SCHEDULE, days: [farDay.slice(0, 3).toLowerCase()], at: '09:00' };
  expect((await exportConfig(lead)).destinations).toMatchObject([{ digest, digests_only: true }]);
  expect((await lead.get('/audit')).body.items[0]).toMatchObject({
    action: 'destination.change',
    detail: { digest },
  });
});

test('erasing a text and deleting a card reach the digests that quote them', async ({
  admin,
  site,
  agent,
  fleet,
}) => {
  const [erased, deleted] = [newPassword(), newPassword()];
  await agent.reports(ask(`Is ${erased} right?`));
  const card = await agent.reports(ask(`Shall I use ${deleted} now?`));
  const { path, record } = await addDestination(admin, fleet);
  await admin.post(`${path}/digest`).expect(200);

  await erase(await admin.addViewer({ roles: { [fleet]: 'fleet_admin' } }), erased);
  await admin.delete(`/notifications/${card.id}`).expect(204);

  const [{ news }] = await query(site.databaseUrl, 'SELECT news::text FROM pings WHERE destination_id = $1', [
    record.id,
  ]);
  expect(news).toContain('Is [erased] right?');
  expect(news).not.toMatch(new RegExp(`${erased}|${deleted}`));
});

test('a digest that was counted before an erasure and a deletion is stored without their text', async ({
  admin,
  site,
  agent,
  fleet,
}) => {
  const [erased, deleted] = [newPassword(), newPassword()];
  const blocked = ask('I cannot go on', { blocked_on: `login ${erased}` });
  await (await admin.addAgent({ fleet })).reports(blocked);
  await agent.reports(blocked);
  await agent.reports(ask(`Is ${erased} right?`));
  await agent.ingest('/ingest/runs').send({ run_id: 'sync', state: 'failed', detail: erased }).expect(200);
  const card = await agent.reports(ask(`Shall I use ${deleted} now?`));
  const { record } = await addDestination(admin, fleet);
  const db = openDatabase(site.databaseUrl, 1);
  onTestFinished(() => db.$disconnect());
  const digest = await readDigest(db, 'all', { since: agent.record.created_at, fleet });
  await erase(await admin.addViewer({ roles: { [fleet]: 'fleet_admin' } }), erased);
  await admin.delete(`/notifications/${card.id}`).expect(204);

  await addScheduledDigest(db, await findDestination(db, record.id), digest);

  const [{ news }] = await query(site.databaseUrl, 'SELECT news::text FROM pings WHERE destination_id = $1', [
    record.id,
  ]);
  expect(news).not.toMatch(new RegExp(`${erased}|${deleted}`));
  for (const text of ['Is [erased] right?', 'login [erased]', 'sync · [erased]'])
    expect(news).toContain(text);
});
