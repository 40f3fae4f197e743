import { expect } from 'vitest';
import { distinctPosts } from '../../support/cards.ts';
import { expectProblem } from '../../support/problem.ts';
import { deviceOf, startDevice, vapidClaims } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';

const urgent = (title, fields = {}) => ({
  title,
  group_key: title,
  priority: 'urgent',
  category: 'attention',
  ...fields,
});
const devicesOf = async (reader) => (await reader.get('/devices').expect(200)).body;
/** Without the agent's name. */
const titlesOn = (device) => () => device.titles().map((title) => title.replace(/^.*?: /, ''));

test("an urgent card is pushed, encrypted for the device and signed with the server's one key", async ({
  agent,
  inbox,
}) => {
  await agent.reports(urgent('From before'));
  const device = await deviceOf(inbox);
  await agent.reports(urgent('Only high', { priority: 'high' }));
  const card = await agent.reports(urgent('Disk full', { body: 'On db-1' }));

  await expect
    .poll(device.pushes)
    .toMatchObject([
      { title: `${agent.record.name}: Disk full`, body: 'On db-1', path: `/?card=${card.id}`, badge: 3 },
    ]);
  const [one, other] = [await devicesOf(inbox), await devicesOf(inbox)];
  expect(other.public_key).toBe(one.public_key);
  expect(vapidClaims(device.requests[0], one.public_key)).toMatchObject({ aud: device.url });
});

test('a repeat does not ping while the card is unread, and does once it was read', async ({
  agent,
  inbox,
}) => {
  const device = await deviceOf(inbox);
  const card = await agent.reports(urgent('First', { group_key: 'one' }));
  await expect.poll(titlesOn(device)).toEqual(['First']);
  await agent.reports(urgent('Repeat', { group_key: 'one' }));
  await agent.reports(urgent('Marker'));
  await expect.poll(titlesOn(device)).toEqual(['First', 'Marker']);

  await inbox.triages(card, 'read').expect(200);
  await agent.reports(urgent('Back', { group_key: 'one' }));

  await expect.poll(titlesOn(device)).toEqual(['First', 'Marker', 'Back']);
});

test("neither a muted card nor another fleet's is pushed, and a muted ask is when it comes back", async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const device = await deviceOf(inbox, { min_priority: 'min' });
  const { body: rule } = await inbox.post('/rules', { match: { tag: 'noisy' }, action: 'mute' }).expect(201);
  await (await admin.addAgent({ fleet: `${fleet}-b` })).reports(urgent('Secret'));
  await agent.reports(urgent('Muted', { tags: ['noisy'] }));
  await agent.reports(urgent('Marker', { priority: 'low' }));
  await expect.poll(device.pushes).toMatchObject([{ title: expect.stringMatching(/Marker/), badge: 2 }]);

  await inbox.delete(`/rules/${rule.id}`).expect(204);

  await expect.poll(titlesOn(device)).toEqual(['Marker', 'Muted']);
});

test('quiet hours hold pushes, and what is still unread then goes as one summary', async ({
  agent,
  inbox,
}) => {
  const localTime = new Intl.DateTimeFormat('en-GB', { timeZone: 'Asia/Kathmandu', timeStyle: 'short' });
  const [from, to] = [-1, 1].map((hours) => localTime.format(Date.now() + hours * 3_600_000));
  const quiet = await deviceOf(inbox, { quiet_hours: { from, to, time_zone: 'Asia/Kathmandu' } });
  const awake = await deviceOf(inbox);
  await agent.postsBatch(distinctPosts(8, () => ({ priority: 'urgent' }))).expect(200);
  await expect.poll(awake.titles).toEqual(['8 new cards']);
  expect(quiet.requests).toEqual([]);

  await agent.resolves('job-0').expect(200);
  await inbox.patch(`/devices/${quiet.record.id}`, { quiet_hours: null }).expect(200);

  await expect.poll(quiet.titles).toEqual(['7 new cards']);
});

test('a push is plain text that fits Firefox for Android, and a 413 gets a shorter one', async ({
  agent,
  inbox,
}) => {
  const device = await deviceOf(inbox);
  device.answers.push([413]);
  await agent.reports(urgent('🔥'.repeat(150), { group_key: 'long', body: '語"\\_'.repeat(1000) }));

  await expect
    .poll(device.pushes)
    .toMatchObject([
      { body: expect.stringMatching(/^(語"_){100,}.{0,2}\n…\n.{0,2}(語"_){100,}$/) },
      { body: expect.stringMatching(/^(語"_){10,}.{0,2}\n…\n.{0,2}(語"_){10,}$/) },
    ]);
  expect(device.requests[0].body.length).toBeLessThanOrEqual(2048);
  expect(device.requests[1].body.length).toBeLessThanOrEqual(512);
});

test('a dead subscription is dropped, and so are the devices of a revoked viewer', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const [dead, live] = [await deviceOf(inbox), await deviceOf(inbox)];
  dead.answers.push([410]);
  await agent.reports(urgent('One'));
  await expect
    .poll(async () => (await devicesOf(inbox)).items)
    .toEqual([{ ...live.record, last_ping: expect.objectContaining({ status: 'sent' }) }]);

  await admin.delete(`/viewers/${inbox.record.label}`).expect(204);

  expect(
    (await devicesOf(await admin.addViewer({ label: inbox.record.label, fleets: [fleet] }))).items,
  ).toEqual([]);
});

test("a device is its owner's alone, and renewing it keeps its settings", async ({ admin, fleet, inbox }) => {
  const device = await deviceOf(inbox, { min_priority: 'low' });
  const [other, path] = [await admin.addViewer({ fleets: [fleet] }), `/devices/${device.record.id}`];
  for (const reply of [
    await other.patch(path, {}),
    await other.post(`${path}/test`),
    await other.delete(path),
  ])
    expectProblem(reply, 404);

  const { body } = await inbox.post('/devices', device.subscription).expect(200);
  expect(body).toMatchObject({ id: device.record.id, min_priority: 'low' });
  expect((await inbox.post(`${path}/test`).expect(200)).body.status).toBe('sent');
  expect(device.titles()).toEqual(['A test from Agent Center']);
});

test('a bad device is a 422 that names the field', async ({ inbox }) => {
  const { subscription } = await startDevice();
  const hours = { from: '22:00', to: '7:00', time_zone: 'UTC' };
  const bad = {
    endpoint: { endpoint: 'push' },
    'keys.auth': { keys: { ...subscription.keys, auth: 'short' } },
    'keys.p256dh': { keys: { ...subscription.keys, p256dh: 'B'.repeat(87) } },
    'quiet_hours.from': { quiet_hours: { ...hours, from: '25:00' } },
    'quiet_hours.time_zone': { quiet_hours: { ...hours, time_zone: 'Mars/Olympus' } },
  };
  for (const [field, change] of Object.entries(bad))
    expectProblem(await inbox.post('/devices', { ...subscription, ...change }), 422, field);
  expect((await devicesOf(inbox)).items).toEqual([]);
});
