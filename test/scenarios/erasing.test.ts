import { expect, onTestFinished } from 'vitest';
import { assertFacetsMatchRecount } from '../faults/storm/facets.ts';
import { ask, blockersOf, hire } from '../support/blockers.ts';
import { ended, erase, holdAgent, newPassword } from '../support/erasing.ts';
import { cardOf } from '../support/escalations.ts';
import { startPagerDuty } from '../support/pagerduty.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { listedRuns, reported, runDetail } from '../support/read-runs.ts';
import { startReceiver } from '../support/receiver.ts';
import { test as scenario } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';
import { blockerTimelineOf, kindsOf, notesIn } from '../support/timeline.ts';

const test = scenario.extend<{ lead: any }>({
  lead: async ({ admin, fleet }, use) => use(await admin.addViewer({ roles: { [fleet]: 'fleet_admin' } })),
});

const ASKS_OF_INCIDENT =
  'SELECT FROM incident_asks WHERE incident_id IN (SELECT incident_id FROM incident_asks WHERE card_id = $1)';

async function addDestination(admin, fields: object) {
  const { body } = await admin.post('/destinations', fields).expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  return body;
}

test("a fleet's admin previews and erases in its own fleet, and learns nothing of another", async ({
  admin,
  agent,
  lead,
}) => {
  const password = newPassword();
  const stranger = await admin.addAgent({ fleet: unique('fleet') });
  const [card, other] = await Promise.all([agent, stranger].map((each) => each.reports({ body: password })));
  await agent.reports({ body: 'Overwritten' });
  const { body: read } = await lead.triages(card, 'read').expect(200);

  const preview = await erase(lead, ` ${password}\r\n`, { preview: true });
  expect(preview).toMatchObject({ found: { cards: 0, occurrences: 1 }, examples: [{ id: card.id }] });
  expect(JSON.stringify(await cardOf(lead, card))).toContain(password);

  const stream = await lead.stream();
  const erasure = await erase(lead, password);
  expect(erasure).toMatchObject({ status: 'finished', percent: 100, found: preview.found });
  const after = await cardOf(lead, card);
  expect(after).toMatchObject(read);
  expect(JSON.stringify(after)).not.toContain(password);
  await expect.poll(() => stream.events.map(({ event }) => event)).toContain('reset');
  expect(await cardOf(admin, other)).toMatchObject({ body: password });
  expect((await lead.get('/erasures')).body.items).toEqual([erasure]);
  expect((await lead.get('/audit')).body.items.slice(0, 2)).toMatchObject([
    { action: 'erase.finish', target: erasure.id, detail: { found: erasure.found } },
    { action: 'erase.start', target: erasure.id },
  ]);
});

test.for(['hunter2', '   short   ', 'the [erased] one'])('"%s" is refused', async (text, { lead }) => {
  expectProblem(await lead.post('/erase', { text }), 422);
});

test('a misspelt fleet is refused, and not reported as free of the text', async ({ admin }) => {
  expectProblem(await admin.post('/erase', { text: newPassword(), fleet: unique('typo') }), 404);
});

test('groups and tags that become equal keep their cards and their counts, and posts go on folding', async ({
  agent,
  lead,
}) => {
  const password = newPassword();
  for (const text of [password, password, password.toLowerCase()])
    await agent.reports({ group_key: `db/${text}`, type: `db.${text}`, tags: [text, '[erased]'] });
  const keyless = await agent.reports({ group_key: undefined, title: `Refused ${password} at login` });
  const plots = async () => {
    const { agents, groups } = (await lead.get('/plots/noisiest').expect(200)).body;
    return [agents, groups].map((rows) => rows.map(({ posts, repeats }) => posts ?? repeats));
  };
  await expect.poll(plots).toEqual([[4], [1]]);

  await erase(lead, password);

  const erased = { group_key: 'db/[erased]', type: 'db.erased', tags: ['[erased]'] };
  expect(await lead.cards({ q: 'db/[erased]' })).toMatchObject([
    { ...erased, occurrences: 1 },
    { ...erased, occurrences: 2 },
  ]);
  await assertFacetsMatchRecount(lead);
  expect(await agent.reports(erased)).toMatchObject({ occurrences: 3 });
  expect(await agent.reports({ group_key: undefined, title: 'Refused other9 at login' })).toMatchObject({
    id: keyless.id,
  });
  await expect.poll(plots).toEqual([[6], [2, 1]]);
});

test('a blocker keeps its asks, its owner and its timeline, and pings nobody again', async ({
  admin,
  fleet,
  agent,
  lead,
}) => {
  const [password, receiver] = [newPassword(), await startReceiver()];
  const askers = await hire(admin, fleet, 3);
  const hook = await addDestination(admin, { kind: 'webhook', url: receiver.url, match: { fleet } });
  const pings = async () => (await admin.get(`/destinations/${hook.id}/pings`)).body.items;
  const [first] = await Promise.all(askers.map((each) => each.reports(ask(`May I use ${password}?`))));
  const [before] = await blockersOf(lead);
  await lead.post(`/blockers/${before.id}/notes`, { text: `Rotating ${password}` }).expect(201);
  const { body: taken } = await lead.triages(first, 'take').expect(200);
  const flush = async (title: string) => {
    await agent.reports(ask(title));
    await expect.poll(() => JSON.stringify(receiver.json())).toContain(title);
    await expect.poll(async () => (await pings()).every(({ status }) => status === 'sent')).toBe(true);
  };
  await flush('Before');
  const [entries, sent] = [await blockerTimelineOf(lead, before), await pings()];

  const { destinations } = await erase(lead, password);

  expect(destinations).toMatchObject([{ id: hook.id, name: hook.name, kind: 'webhook', unconfirmed: 0 }]);
  const [after] = await blockersOf(lead);
  expect(after).toMatchObject({ title: 'May I use [erased]?', cards: 3, unread: before.unread });
  expect(after.cause).not.toBe(before.cause);
  expect(await cardOf(lead, first)).toMatchObject({ owner: taken.owner });
  const timeline = await blockerTimelineOf(lead, after);
  expect([kindsOf(timeline), notesIn(timeline)]).toEqual([kindsOf(entries), ['Rotating [erased]']]);
  await assertFacetsMatchRecount(lead);
  await flush('After');
  expect((await pings()).slice(0, -sent.length)).toMatchObject([{ cards: 1 }]);
});

test('an erasure waits for a worker that holds the text, and erases what that worker writes', async ({
  agent,
  lead,
}) => {
  const password = newPassword();
  const held = await holdAgent(agent);
  const posted = agent.reports({ body: password });
  await held.waitedFor();

  const erasing = erase(lead, password);
  await expect
    .poll(async () => (await lead.get('/erasures')).body.items)
    .toMatchObject([{ status: 'running', waiting_for_workers: true, found: { queued: 1 } }]);
  await held.release();

  expect(await ended(lead, await erasing)).toMatchObject({ status: 'finished' });
  expect(await cardOf(lead, await posted)).toMatchObject({ body: '[erased]', occurrences: 1 });
});

test('a resolve that is queued during an erasure closes its own ask, and no other', async ({
  agent,
  lead,
}) => {
  const [first, second] = [newPassword(), newPassword()];
  const other = await agent.reports(ask('First', { group_key: `user/${first}` }));
  await agent.reports(ask('Second', { group_key: `user/${second}` }));
  await erase(lead, first);
  const held = await holdAgent(agent);
  const resolved = agent.resolves(`user/${second}`).expect(200).then();
  await held.waitedFor();

  const erasing = erase(lead, second);
  await expect.poll(async () => (await lead.get('/erasures')).body.items[0].waiting_for_workers).toBe(true);
  await held.release();

  expect((await resolved).body.resolved).toBe(true);
  expect(await erasing).toMatchObject({ status: 'finished' });
  expect(await lead.cards()).toMatchObject([{ id: other.id }]);
});

test('runs whose ids held the text stay apart, and keep their cards and their steps', async ({
  admin,
  agent,
  lead,
}) => {
  const password = newPassword();
  const stranger = await admin.addAgent({ fleet: unique('fleet') });
  const other = await reported(stranger, { run_id: password, state: 'failed', detail: password });
  const first = await agent.reports(ask('Go?', { run_id: password }));
  const second = await agent.reports(ask('Go?', { run_id: password.toLowerCase() }));
  await reported(agent, { run_id: password, state: 'failed', detail: `No ${password}` });

  expect(await erase(lead, password)).toMatchObject({ status: 'finished', found: { runs: 2 } });

  const run = await runDetail(lead, first.run);
  expect(run).toMatchObject({
    run_id: expect.stringMatching(/^\[erased\] \(\w+\)$/),
    steps: [{ title: 'Go?' }, { detail: 'No [erased]' }],
  });
  const card = await cardOf(lead, second);
  expect(card.history.map(({ run }) => run)).toEqual([first.run, second.run]);
  expect(await listedRuns(lead, { run_id: card.run_id })).toMatchObject([
    { id: second.run, state: 'waiting' },
  ]);
  expect(await runDetail(admin, other.id)).toMatchObject({ run_id: password, steps: [{ detail: password }] });
});

test("a moved ask is also erased from its old fleet's channel", async ({ site, admin, fleet, lead }) => {
  const [password, earlier] = [newPassword(), unique('fleet')];
  const agent = await admin.addAgent({ fleet: earlier });
  await agent.reports(ask(`May I use ${password}?`));
  expect((await admin.get('/surface', { channels: `feed.${earlier}` })).text).toContain(password);
  await admin.patch(`/agents/${agent.record.slug}`, { fleet }).expect(200);
  await expect.poll(() => lead.cards()).toHaveLength(1);

  await erase(lead, password);

  expect(await query(site.databaseUrl, 'SELECT FROM signals s WHERE s::text ~ $1', [password])).toEqual([]);
});

test('a blocker still pages if the card that its unsent trigger quoted is deleted', async ({
  site,
  admin,
  fleet,
  lead,
}) => {
  const { url, routing_key, statuses, outage } = await startPagerDuty();
  outage.status = 503;
  await addDestination(admin, { kind: 'pagerduty', url, routing_key, match: { fleet } });
  const [first, ...others] = await hire(admin, fleet, 3);
  const post = ask('May I go on?', { blocked_on: unique('obstacle') });
  const card = await first.reports(post);
  await expect.poll(() => outage.refused).toBeGreaterThan(0);
  for (const each of others) await each.reports(post);
  await expect.poll(() => query(site.databaseUrl, ASKS_OF_INCIDENT, [card.id])).toHaveLength(3);

  await lead.delete(`/notifications/${card.id}`).expect(204);
  outage.status = undefined;

  await expect.poll(statuses).toEqual(['triggered']);
});

test("a blocker's timeline outlasts the card that carried an entry", async ({ site, admin, fleet, lead }) => {
  const post = ask('May I go on?', { blocked_on: unique('obstacle') });
  await Promise.all((await hire(admin, fleet, 3)).map((each) => each.reports(post)));
  const [blocker] = await blockersOf(lead);
  await lead.triages((await lead.cards())[0], 'take').expect(200);
  const carrying = "SELECT card_id FROM timeline_entries WHERE cause = $1 AND kind = 'taken'";
  const [{ card_id }] = await query(site.databaseUrl, carrying, [blocker.cause]);

  await lead.delete(`/notifications/${card_id}`).expect(204);

  expect(kindsOf(await blockerTimelineOf(lead, blocker))).toContain('taken');
});

test('a deleted card leaves its streams, its pings and its channel, and its incident is resolved', async ({
  site,
  admin,
  fleet,
  agent,
  lead,
}) => {
  const [title, { url, routing_key, statuses }] = [unique('title'), await startPagerDuty()];
  const pager = await addDestination(admin, { kind: 'pagerduty', url, routing_key, match: { fleet } });
  const card = await agent.reports(ask(title));
  await expect.poll(statuses).toEqual(['triggered']);
  await lead.triages(card, 'take').expect(200);
  await expect.poll(statuses).toEqual(['acknowledged']);
  await lead.post(`/notifications/${card.id}/notes`, { text: title }).expect(201);
  expect((await admin.get('/surface', { channels: `feed.${fleet}` })).text).toContain(title);
  const stream = await lead.stream();

  await lead.delete(`/notifications/${card.id}`).expect(204);

  await expect.poll(statuses).toEqual(['resolved']);
  await expect.poll(() => stream.events.map(({ event }) => event)).toContain('reset');
  expectProblem(await lead.delete(`/notifications/${card.id}`), 404);
  expect((await lead.facets()).counts.total).toBe(0);
  expect((await admin.get(`/destinations/${pager.id}/pings`)).body.items).toHaveLength(3);
  for (const table of ['card_texts', 'occurrences', 'timeline_entries', 'pings', 'signals', 'audit_log'])
    expect(
      await query(site.databaseUrl, `SELECT r::text FROM ${table} r WHERE r::text ~ $1`, [title]),
    ).toEqual([]);
  expect((await lead.get('/audit')).body.items[0]).toMatchObject({ action: 'card.delete', target: card.id });
});
