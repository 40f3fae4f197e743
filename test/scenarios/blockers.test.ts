import { expect } from 'vitest';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const ask = (title, group_key) => ({ type: 'input.needed', category: 'attention', title, group_key });
const blockersOf = async (reader) => (await reader.get('/blockers').expect(200)).body.items;
const hire = (admin, fleet, count) =>
  Promise.all(Array.from({ length: count }, () => admin.addAgent({ fleet })));

test('asks that share a group key or a title are one blocker, and the largest comes first', async ({
  admin,
  fleet,
  inbox,
}) => {
  const [a, b, c] = await hire(admin, fleet, 3);
  await a.reports(ask('Choose a region', 'region'));
  await b.reports(ask('Which region?', 'region'));
  const first = await a.reports(ask('The token expired at 10:02', 'run-1'));
  await b.reports({ ...ask('The token expired at 10:03', 'run-2'), priority: 'urgent' });
  await c.reports(ask('Cannot reach the vault', 'run-2'));

  expect(await blockersOf(inbox)).toMatchObject([
    {
      id: first.id,
      title: first.title,
      agents: 3,
      unread: 3,
      priority: 'urgent',
      waiting_since: first.waiting_since,
    },
    { title: 'Choose a region', agents: 2 },
  ]);
});

test("one agent's asks, activity, and asks of different fleets are no blocker", async ({
  admin,
  fleet,
  agent,
}) => {
  const [mate, stranger] = [await admin.addAgent({ fleet }), await admin.addAgent({ fleet: `${fleet}-b` })];
  await agent.reports(ask('Approve it', 'one'));
  await agent.reports(ask('Approve it', 'two'));
  await mate.reports({ title: 'Approve it', group_key: 'one' });
  await stranger.reports(ask('Approve it', 'one'));

  expect(await blockersOf(await admin.addViewer({ fleets: [fleet, `${fleet}-b`] }))).toEqual([]);
});

test('a blocker opens to its cards, each agent resolves its own, and the rest are triaged as one', async ({
  admin,
  fleet,
  inbox,
}) => {
  const agents = await hire(admin, fleet, 4);
  const cards = [];
  for (const agent of agents) cards.push(await agent.reports(ask('The token expired', 'token')));
  await agents[0].resolves('token').expect(200);

  const [{ id, agents: count, version }] = await blockersOf(inbox);
  expect(count).toBe(3);
  const { body: page } = await inbox.get(`/blockers/${id}/notifications`, { limit: 2 }).expect(200);
  const { body: rest } = await inbox
    .get(`/blockers/${id}/notifications`, { cursor: page.next_cursor })
    .expect(200);
  expect([...page.items, ...rest.items].map((card) => card.id)).toEqual(
    cards.slice(1).map((card) => card.id),
  );

  await agents[3].reports(ask('The token expired', 'token'));
  await inbox
    .post(`/blockers/${id}/triage`, { action: 'archive', version })
    .expect(200, { changed: 2, skipped: 1 });
  expect(await inbox.cards()).toMatchObject([{ id: cards[3].id }]);
  expectProblem(await inbox.post(`/blockers/${id}/triage`, { action: 'read' }), 404);
});
