import { expect } from 'vitest';
import { age, titles } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const THREE_DAYS_AGO = { since: '84h', until: '60h' };

/** Cards that fired before the period, in it, in it and again today, and only today. */
async function postOverDays(agent, databaseUrl: string) {
  const post = (title: string) => agent.reports({ title, group_key: title });
  for (const [title, days] of Object.entries({ before: 5, during: 3, again: 3, resolved: 3 }))
    await age(databaseUrl, await post(title), days);
  await agent.resolves('resolved').expect(200);
  const again = await post('again');
  await post('today');
  return again;
}

test('a card stays in a past period when it fires again, and its history is cut to the period', async ({
  agent,
  inbox,
  site,
}) => {
  const again = await postOverDays(agent, site.databaseUrl);
  const listed = async (query: object) =>
    titles(await inbox.cards({ ...THREE_DAYS_AGO, limit: 1, ...query }));

  expect(await listed({})).toEqual(['again', 'during']);
  expect(await listed({ state: 'all', order: 'oldest' })).toEqual(['during', 'resolved', 'again']);
  expect(await listed({ time: 'last_seen_at' })).toEqual(['during']);
  expect((await inbox.facets({ state: 'all' })).counts.total).toBe(5);
  const own = await agent.get('/me/notifications', { ...THREE_DAYS_AGO, state: 'all', order: 'oldest' });
  expect(titles(own.body.items)).toEqual(['during', 'resolved', 'again']);

  const items = async (path: string, query: object) =>
    (await inbox.get(`/notifications/${again.id}/${path}`, query).expect(200)).body.items;
  expect(await items('occurrences', { order: 'oldest' })).toMatchObject([{ number: 1 }, { number: 2 }]);
  for (const [period, number] of [
    [THREE_DAYS_AGO, 1],
    [{ since: '1d' }, 2],
  ] as const) {
    expect(await items('occurrences', period)).toMatchObject([{ number }]);
    expect(await items('timeline', period)).toMatchObject([{ kind: 'fired', number, count: 1 }]);
  }
  expect(await items('timeline', { until: '4d', order: 'newest' })).toEqual([]);
});

test('bulk triage keeps to the period, and to open cards unless it names others', async ({
  agent,
  inbox,
  site,
}) => {
  await postOverDays(agent, site.databaseUrl);
  const bulk = (action: string, filter: object) => inbox.post('/notifications/bulk', { action, filter });

  await inbox.post('/notifications/read-all').query(THREE_DAYS_AGO).expect(204);
  expect(titles(await inbox.cards({ unread: true }))).toEqual(['today', 'before']);
  expect((await bulk('unread', THREE_DAYS_AGO)).body.changed).toBe(2);
  await bulk('archive', { until: '1d', time: 'last_seen_at' }).expect(200);
  expect(titles(await inbox.cards())).toEqual(['today', 'again']);

  expectProblem(await bulk('archive', { until: ' ' }), 422, 'filter.until');
  expectProblem(await bulk('archive', { until: '7d', time: '' }), 422, 'filter.time');
  expectProblem(await inbox.post('/notifications/read-all').query({ since: '' }), 422, 'since');
});

test('a blocker is listed if one of its asks is in the period', async ({ agent, inbox, site }) => {
  const ask = (title: string) =>
    agent.reports({ title, group_key: title, category: 'attention', blocked_on: 'vault' });
  await age(site.databaseUrl, await ask('Old'), 3);
  const { id } = await ask('New');

  expect((await inbox.get('/blockers', THREE_DAYS_AGO)).body).toMatchObject({
    items: [{ cards: 2 }],
    total: 1,
  });
  expect((await inbox.get('/blockers', { until: '4d' })).body).toEqual({ items: [], total: 0 });
  const asks = await inbox.get(`/blockers/${id}/notifications`, THREE_DAYS_AGO);
  expect(titles(asks.body.items)).toEqual(['Old']);
});

test('the audit log is read in a period, in either order', async ({ admin, fleet }) => {
  const reader = await admin.addViewer({ fleets: [fleet], role: 'fleet_admin' });
  for (let count = 0; count < 2; count++) await admin.addAgent({ fleet });
  const read = async (query: object) => (await reader.get('/audit', query).expect(200)).body;
  const all = (await read({})).items.reverse();
  const { at } = all.at(-1);

  const first = await read({ order: 'oldest', since: '1h', limit: 1 });
  const rest = await read({ order: 'oldest', since: '1h', cursor: first.next_cursor });
  expect([...first.items, ...rest.items]).toEqual(all);
  expect((await read({ order: 'oldest', until: at })).items).toEqual(all.filter((entry) => entry.at < at));
  expect((await read({ since: at })).items).toContainEqual(all.at(-1));
});

test('a filter that contradicts itself is refused, and so is a period in a rule', async ({
  admin,
  fleet,
  inbox,
}) => {
  for (const [query, field] of [
    [{ since: '1h', until: '2h' }, 'until'],
    [{ since: 'the weekend' }, 'since'],
    [{ state: 'closed' }, 'state'],
    [{ state: 'open', archived: true }, 'state'],
    [{ time: 'archived_at', since: '1h' }, 'time'],
    [{ state: 'all', order: 'archived' }, 'order'],
  ] as const)
    expectProblem(await inbox.get('/notifications', query), 422, field);
  const rule = { name: 'Weekend', action: 'mute', match: { fleet, since: '2d' } };
  expectProblem(await admin.post('/rules', rule), 422, 'match');
});
