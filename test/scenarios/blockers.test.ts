import { expect } from 'vitest';
import { ask, blockersOf, cardsIn, hire, rowsOf } from '../support/blockers.ts';
import { inAnHour } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

// Blockers span fleets and all scenarios share a server, so each obstacle is named after the test's own fleet.

test('asks that name one obstacle, in any case or spacing, are one blocker, and the largest comes first', async ({
  admin,
  fleet,
  inbox,
}) => {
  const [a, b, c] = await hire(admin, fleet, 3);
  await a.reports(ask(`Choose a region for ${fleet}`, { group_key: 'one' }));
  await b.reports(ask(`choose a  region for ${fleet}`, { group_key: 'two' }));
  const first = await a.reports(ask('I cannot sign the contract', { blocked_on: `${fleet} Legal Review` }));
  await b.reports(ask('Is the DPA fine?', { blocked_on: `${fleet}  legal review`, priority: 'urgent' }));
  const last = await c.reports(ask('Waiting', { blocked_on: `${fleet.toUpperCase()} legalreview` }));

  expect(await blockersOf(inbox)).toMatchObject([
    {
      id: first.id,
      title: `${fleet} Legal Review`,
      reason: 'named',
      ...{ fleet, fleets: 1, agents: 3, cards: 3, unread: 3, resolved: 0 },
      priority: 'urgent',
      waiting_since: first.waiting_since,
      last_seen_at: last.last_seen_at,
      version: last.version,
    },
    { title: `Choose a region for ${fleet}`, reason: 'words', agents: 2 },
  ]);
  expect((await inbox.facets()).counts).toMatchObject({ attention: 5, attention_rows: 2 });
});

test('agents that report one failure in their own words are one blocker', async ({ admin, fleet, inbox }) => {
  const host = `${fleet}.internal`;
  const asks = [
    ask('Cannot push the weekly report', { body: `https://${host}/v2/: 401 Unauthorized` }),
    ask('Blocked on the invoice export', { body: `https://${host}/v2/: 401 Unauthorized` }),
    ask(`Our token for ${host} has expired`),
    ask(`Review the PR that handles an expired ${host} token`),
    ask(`Throttled by ${host}`, { body: 'HTTP 429' }),
  ];
  for (const each of asks) await (await admin.addAgent({ fleet })).reports(each);

  expect(await blockersOf(inbox)).toMatchObject([
    { reason: 'failure', title: expect.stringMatching(/: credentials refused$/), agents: 3 },
  ]);
  expect(await rowsOf(inbox)).toBe(3);
});

test('asks that are alike, but are different decisions, are no blocker', async ({ admin, fleet, inbox }) => {
  const [a, b] = await hire(admin, fleet, 2);
  const approve = (n) => ({ actions: [{ label: 'Approve', url: `https://ci.example/${fleet}/${n}` }] });
  await a.reports(ask('Approve refund of $40 for order 1182', { group_key: 'refund-1182' }));
  await b.reports(ask('Approve refund of $95,000 for order 2002', { group_key: 'refund-2002' }));
  await a.reports(ask('Approve README typo fix?', { group_key: 'approval', priority: 'low' }));
  await b.reports(ask('Drop the production orders table?', { group_key: 'approval', priority: 'urgent' }));
  await a.reports(ask('Pay this?', { body: '$40' }));
  await b.reports(ask('Pay this?', { body: '$95,000' }));
  await a.reports(ask('Ship it?', approve(1)));
  await b.reports(ask('Ship it?', approve(2)));

  expect([await blockersOf(inbox), await rowsOf(inbox)]).toEqual([[], 8]);
});

test("one agent's asks are a blocker if they name one obstacle, and not for their words alone", async ({
  agent,
  fleet,
  inbox,
}) => {
  for (const group_key of ['one', 'two']) {
    await agent.reports(ask(`Approve ${fleet}`, { group_key }));
    await agent.reports(ask(`Task ${group_key}`, { blocked_on: fleet }));
    await agent.reports({ title: 'Done', group_key: `done-${group_key}`, blocked_on: fleet });
  }

  expect(await blockersOf(inbox)).toMatchObject([{ title: fleet, agents: 1, cards: 2 }]);
  expect(await rowsOf(inbox)).toBe(3);
});

test('a blocker keeps its id while agents resolve their asks, and says how many have', async ({
  admin,
  fleet,
  inbox,
}) => {
  const agents = await hire(admin, fleet, 5);
  const waiting = ask('I am stuck', { group_key: 'stuck', blocked_on: fleet });
  const cards = [];
  for (const agent of agents) cards.push(await agent.reports(waiting));
  const { id } = cards[0];
  await agents[0].resolves('stuck').expect(200);
  await agents[1].reports({ title: 'Done after all', group_key: 'stuck' });

  const { body: blocker } = await inbox.get(`/blockers/${id}`).expect(200);
  expect(blocker).toMatchObject({ id, agents: 3, resolved: 2, waiting_since: cards[2].waiting_since });
  for (const name of [blocker.cause, cards[4].id]) await inbox.get(`/blockers/${name}`).expect(200, blocker);
  const { body: page } = await inbox.get(`/blockers/${id}/notifications`, { limit: 2 }).expect(200);
  const { body: rest } = await inbox
    .get(`/blockers/${id}/notifications`, { cursor: page.next_cursor })
    .expect(200);
  expect([...page.items, ...rest.items].map((card) => card.id)).toEqual(
    cards.slice(2).map((card) => card.id),
  );

  await inbox.post(`/blockers/${id}/triage`, { action: 'snooze', until: inAnHour() }).expect(200);
  expect(await blockersOf(inbox)).toEqual([]);
  await inbox.post('/notifications/bulk', { action: 'wake', filter: { snoozed: true } }).expect(200);
  await agents[0].reports(waiting);
  expect(await blockersOf(inbox)).toMatchObject([{ id, agents: 4, resolved: 1 }]);
});

test('the same obstacle on another day is another blocker', async ({ admin, fleet, inbox }) => {
  const agents = await hire(admin, fleet, 3);
  const stop = (agent) => agent.reports(ask('I am stuck', { group_key: 'stuck', blocked_on: fleet }));
  for (const agent of agents) await stop(agent);
  for (const agent of agents) await agent.resolves('stuck').expect(200);

  const { id } = await stop(agents[2]);
  await stop(agents[1]);

  expect(await blockersOf(inbox)).toMatchObject([{ id, agents: 2, resolved: 0 }]);
});

test('a blocker is triaged as one, except for what has fired since, and that can be undone', async ({
  admin,
  fleet,
  inbox,
}) => {
  const agents = await hire(admin, fleet, 3);
  const stop = (agent) => agent.reports(ask('I am stuck', { blocked_on: fleet }));
  for (const agent of agents) await stop(agent);
  const [{ id, version }] = await blockersOf(inbox);
  const firedSince = await stop(agents[2]);
  expect(await blockersOf(inbox)).toMatchObject([{ version: firedSince.version }]);

  const { body } = await inbox
    .post(`/blockers/${id}/triage`, { action: 'archive', version, undoable: true })
    .expect(200);
  expect(body).toMatchObject({ changed: 2, skipped: 1 });
  expect(await inbox.cards()).toMatchObject([{ id: firedSince.id }]);
  expectProblem(await inbox.post(`/blockers/${id}/triage`, { action: 'read' }), 404);

  await inbox.post('/notifications/bulk', { action: 'undo', undo: body.undo }).expect(200);
  await inbox.post(`/blockers/${id}/triage`, { action: 'read' }).expect(200, { changed: 3, skipped: 0 });
  expect(await blockersOf(inbox)).toMatchObject([{ id, cards: 3, unread: 0, resolved: 0 }]);
});

test('an ask leaves its blocker when its agent asks something else', async ({ admin, fleet, inbox }) => {
  const agents = await hire(admin, fleet, 3);
  const stuck = ask('I am stuck', { group_key: 'job' });
  for (const agent of agents) await agent.reports({ ...stuck, blocked_on: fleet });
  await agents[0].reports(stuck);
  expect(await rowsOf(inbox)).toBe(1);

  const other = await agents[0].reports(ask(`Drop the ${fleet} table?`, { group_key: 'job' }));

  const [{ cause }] = await blockersOf(inbox);
  expect(other.blocked_on).toBeNull();
  expect(await inbox.cards({ except_cause: cause })).toMatchObject([{ id: other.id }]);
  expect(await rowsOf(inbox)).toBe(2);
});

test("a blocker spans fleets, and a reader sees and triages only its own fleets' part", async ({
  admin,
  fleet,
  inbox,
}) => {
  const [secret, third] = [`${fleet}-b`, `${fleet}-c`];
  const [theirs] = await Promise.all(
    (await hire(admin, secret, 3)).map((agent) =>
      agent.reports(ask('Zebra', { blocked_on: fleet.toUpperCase(), priority: 'urgent' })),
    ),
  );
  const ours = [];
  for (const agent of await hire(admin, fleet, 2))
    ours.push(await agent.reports(ask('Stuck', { blocked_on: fleet })));
  const lone = await (
    await admin.addAgent({ fleet: third })
  ).reports(ask('Stuck too', { blocked_on: fleet }));
  const [ofThird, ofTwo] = [
    await admin.addViewer({ fleets: [third] }),
    await admin.addViewer({ fleets: [fleet, third] }),
  ];

  const { body: whole } = await admin.get(`/blockers/${theirs.id}`).expect(200);
  expect(whole).toMatchObject({ fleets: 3, agents: 6, priority: 'urgent' });
  const part = {
    id: ours[0].id,
    title: fleet,
    fleet,
    priority: 'normal',
    waiting_since: ours[0].waiting_since,
  };
  expect((await inbox.get('/blockers')).body).toMatchObject({
    items: [{ ...part, fleets: 1, agents: 2 }],
    total: 1,
  });
  expect((await ofTwo.get('/blockers')).body).toMatchObject({
    items: [{ ...part, fleets: 2, agents: 3 }],
    total: 1,
  });
  expect(await blockersOf(admin, { fleet })).toEqual(await blockersOf(inbox));
  expect(await blockersOf(ofThird, { cause: whole.cause })).toEqual([]);
  for (const name of [whole.id, whole.cause, lone.id])
    expectProblem(await ofThird.get(`/blockers/${name}`), 404);
  expect(await Promise.all([inbox, ofTwo, ofThird].map(rowsOf))).toEqual([1, 1, 1]);
  expect(await cardsIn(inbox, whole.id)).toEqual(ours.map(({ id }) => id));

  await inbox
    .post(`/blockers/${whole.id}/triage`, { action: 'archive' })
    .expect(200, { changed: 2, skipped: 0 });
  expect((await admin.get(`/blockers/${whole.id}`)).body).toMatchObject({
    id: whole.id,
    fleets: 2,
    agents: 4,
  });
});

test('one key and title in many fleets is one row', async ({ admin, fleet }) => {
  const fleets = Array.from({ length: 8 }, (_, n) => `${fleet}-${n}`);
  const reader = await admin.addViewer({ fleets });
  const stream = await reader.stream();

  await Promise.all(
    fleets.map(async (name) =>
      (await admin.addAgent({ fleet: name })).reports(ask(`May ${fleet} start?`, { group_key: 'go' })),
    ),
  );

  expect(await blockersOf(reader)).toMatchObject([{ fleets: 8, agents: 8 }]);
  await expect
    .poll(() => stream.events.findLast(({ event }) => event === 'counts').data)
    .toMatchObject({ attention: 8, attention_rows: 1 });
  stream.close();
});
