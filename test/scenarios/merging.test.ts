import { expect } from 'vitest';
import { ask, blockersOf, cardsIn, hire, rowsOf } from '../support/blockers.ts';
import { inAnHour } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const merge = async (reader, ...ids) => (await reader.post('/blockers/merge', { ids }).expect(200)).body;
const sizesOf = async (reader) => (await blockersOf(reader)).map(({ cards }) => cards);

test('a merge holds through later fires and takes in later asks, and each split undoes one merge', async ({
  admin,
  fleet,
  inbox,
}) => {
  const [a, b, c, d, e] = await hire(admin, fleet, 5);
  const onVpn = ask('No route', { blocked_on: `${fleet} vpn` });
  const first = await a.reports(onVpn);
  await b.reports(onVpn);
  const wiki = await c.reports(ask(`Where is the ${fleet} wiki?`, { group_key: 'wiki' }));
  const printer = await d.reports(ask(`Who moved the ${fleet} printer?`));

  const merged = await merge(inbox, first.id, wiki.id);
  expect(merged).toMatchObject({ id: first.id, reason: 'merged', title: `${fleet} vpn`, cards: 3 });
  expect(await merge(inbox, first.id, wiki.id)).toEqual(merged);
  await merge(inbox, merged.cause, printer.id);
  await e.reports(onVpn);
  expect([await sizesOf(inbox), await rowsOf(inbox)]).toEqual([[5], 1]);

  await inbox.post(`/blockers/${first.id}/split`).expect(200, { changed: 5 });
  await c.reports(ask(`Still no ${fleet} wiki`, { group_key: 'wiki' }));
  expect(await blockersOf(inbox)).toMatchObject([{ id: first.id, reason: 'merged', cards: 4 }]);
  await inbox.post(`/blockers/${first.id}/split`).expect(200, { changed: 4 });
  expect(await blockersOf(inbox)).toMatchObject([{ id: first.id, reason: 'named', cards: 3 }]);
  expectProblem(await inbox.post(`/blockers/${first.id}/split`), 409);
});

test('a merge ends with its last ask', async ({ agent, fleet, inbox }) => {
  const askBoth = async () => [
    (await agent.reports(ask(`One of ${fleet}`))).id,
    (await agent.reports(ask(`Another of ${fleet}`))).id,
  ];
  const { id } = await merge(inbox, ...(await askBoth()));
  await inbox.post(`/blockers/${id}/triage`, { action: 'archive' }).expect(200);

  await askBoth();

  expect(await rowsOf(inbox)).toBe(2);
});

test('an ask that only followed a merge leaves it when it asks something else', async ({
  admin,
  fleet,
  inbox,
}) => {
  const [a, b, follower] = await hire(admin, fleet, 3);
  const onVpn = ask('No route', { group_key: 'job', blocked_on: `${fleet} vpn` });
  await merge(inbox, (await a.reports(onVpn)).id, (await b.reports(ask(`Where is ${fleet}?`))).id);
  await follower.reports(onVpn);
  await follower.reports({ ...onVpn, title: 'Still no route' });
  expect(await sizesOf(inbox)).toEqual([3]);

  await follower.reports(ask(`Drop the ${fleet} table?`, { group_key: 'job' }));

  expect([await sizesOf(inbox), await rowsOf(inbox)]).toEqual([[2], 2]);
});

test('a merge outlasts a snooze, and a split also frees the asks that are snoozed', async ({
  agent,
  fleet,
  inbox,
}) => {
  const ids = [];
  for (const n of [1, 2, 3, 4])
    ids.push((await agent.reports(ask(`Refund ${n}`, { blocked_on: `${fleet} ${n}` }))).id);
  const bulk = (action, some) =>
    inbox.post('/notifications/bulk', { action, ids: some, until: inAnHour() }).expect(200);
  const { cause } = await merge(inbox, ...ids);
  await bulk('snooze', ids);
  await bulk('wake', ids);
  await agent.reports(ask('Refund 5', { blocked_on: `${fleet} 1` }));
  expect(await sizesOf(inbox)).toEqual([5]);

  await bulk('snooze', ids.slice(2));
  await inbox.post(`/blockers/${cause}/split`).expect(200, { changed: 3 });
  await bulk('wake', ids);

  expect([await sizesOf(inbox), await rowsOf(inbox)]).toEqual([[2], 4]);
});

test('a detached ask stays out through later fires, until it is attached', async ({
  admin,
  fleet,
  inbox,
}) => {
  const agents = await hire(admin, fleet, 3);
  const stop = (agent, title = 'Stuck') => agent.reports(ask(title, { group_key: 'job', blocked_on: fleet }));
  const ids = [];
  for (const agent of agents) ids.push((await stop(agent)).id);

  const { body: detached } = await inbox.post(`/notifications/${ids[0]}/detach`).expect(200);
  await inbox.post(`/notifications/${ids[0]}/detach`).expect(200, detached);
  await stop(agents[0], 'Still stuck');
  expect([await cardsIn(inbox, ids[0]), await rowsOf(inbox)]).toEqual([ids.slice(1), 2]);

  // The blocker still has this card's id, so one that the card now forms must take another.
  const other = await agents[1].reports(ask(`Something else in ${fleet}`));
  expect(await merge(inbox, ids[0], other.id)).toMatchObject({ id: other.id, cards: 2 });
  await inbox.post(`/blockers/${other.id}/split`).expect(200);
  expect(await rowsOf(inbox)).toBe(3);

  await inbox.post(`/notifications/${ids[0]}/attach`).expect(200);
  expect(await cardsIn(inbox, ids[0])).toEqual(ids);
});

test("a reader's merge leaves other fleets' asks as they are, and cannot name them", async ({
  admin,
  agent,
  fleet,
  inbox,
}) => {
  const elsewhere = `${fleet}-b`;
  const [strangers, theirReader] = [
    await hire(admin, elsewhere, 3),
    await admin.addViewer({ fleets: [elsewhere] }),
  ];
  const stuck = ask('Stuck', { blocked_on: fleet });
  const [ours, other] = [await agent.reports(stuck), await agent.reports(ask(`Other ${fleet}`))];
  await strangers[0].reports(stuck);
  const theirs = await strangers[1].reports(stuck);
  const activity = await agent.reports();

  for (const id of [theirs.id, activity.id, 'nonsense'])
    expectProblem(await inbox.post('/blockers/merge', { ids: [other.id, id] }), 404);
  expectProblem(await inbox.post('/blockers/merge', { ids: [other.id, other.id] }), 409);
  expectProblem(await inbox.post(`/notifications/${theirs.id}/detach`), 404);
  expectProblem(await inbox.post(`/notifications/${activity.id}/detach`), 409);
  await merge(inbox, Number(ours.id), other.id);
  await strangers[2].reports(stuck);

  expect(await blockersOf(theirReader)).toMatchObject([{ reason: 'named', cards: 3 }]);
  expect(await blockersOf(inbox)).toMatchObject([{ reason: 'merged', cards: 2 }]);
});
