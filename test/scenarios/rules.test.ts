import { expect } from 'vitest';
import { distinctPosts, inAnHour, titles } from '../support/cards.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const adds = async (reader, rule) => (await reader.post('/rules', rule).expect(201)).body;
const rulesOf = async (reader) => (await reader.get('/rules').expect(200)).body.items;
const ASK = { category: 'attention' };

test('a muted card is stored and counted, arrives read, and names its rule', async ({
  agent,
  inbox,
  fleet,
}) => {
  const rule = await adds(inbox, { match: { type: 'job.*', agent: agent.record.slug }, action: 'mute' });
  await agent.reports();
  await agent.reports();
  await agent.reports({ type: 'pr.opened', group_key: 'pr' });

  expect(rule).toMatchObject({ match: { fleet }, name: `Mute job.* from ${agent.record.name} in ${fleet}` });
  expect(await inbox.cards()).toMatchObject([
    { read_at: null, rule: null },
    {
      occurrences: 2,
      read_at: expect.any(String),
      regressed_at: null,
      rule: { id: rule.id, action: 'mute' },
    },
  ]);
  expect((await inbox.facets()).counts).toMatchObject({ total: 2, unread: 1 });
});

test("a rule is named after its agent, unless that agent is another fleet's", async ({
  admin,
  inbox,
  fleet,
}) => {
  const own = await admin.addAgent({ name: `Scout of ${fleet}`, fleet });
  const other = await admin.addAgent({ name: `Clerk of ${fleet}`, fleet: `${fleet}-other` });
  const nameFor = async ({ record }) =>
    (await adds(inbox, { match: { agent: record.slug }, action: 'mute' })).name;

  expect(await nameFor(own)).toBe(`Mute cards from Scout of ${fleet} in ${fleet}`);
  expect(await nameFor(other)).toBe(`Mute cards from ${other.record.slug} in ${fleet}`);
});

test('every field of a match narrows it', async ({ agent, inbox }) => {
  const hit = { ...ASK, priority: 'high', source_app: 'ci', tags: ['Prod'] };
  await adds(inbox, {
    match: { type: '*.failed', category: 'Attention', priority: 'high', source_app: 'ci', tag: 'PROD' },
    action: 'mute',
  });
  const misses = [
    { type: 'job.done' },
    { category: 'activity' },
    { priority: 'low' },
    { source_app: 'cd' },
    { tags: [] },
  ];
  for (const [index, miss] of [...misses, {}].entries())
    await agent.reports({ ...hit, ...miss, group_key: `${index}` });

  expect((await inbox.cards()).filter(({ rule }) => rule)).toMatchObject([{ group_key: '5' }]);
});

test('when a mute is deleted, the open asks that it held come back, however many', async ({
  agent,
  inbox,
}) => {
  const rule = await adds(inbox, { match: {}, action: 'mute' });
  await agent
    .postsBatch([...distinctPosts(300, () => ASK), { type: 'job.done', title: 'Activity' }])
    .expect(200);
  await agent.resolves('job-0').expect(200);

  await inbox.delete(`/rules/${rule.id}`).expect(204);

  expect((await inbox.facets()).counts).toMatchObject({ attention_unread: 299, activity_unread: 0 });
  expect(await inbox.cards({ archived: true, unread: true })).toEqual([]);
  expect(await rulesOf(inbox)).toEqual([]);
});

test('a mute ends on time, and hands its asks to another that still holds', async ({
  agent,
  inbox,
  site,
}) => {
  await agent.reports({ ...ASK, title: 'Back', group_key: 'a' });
  await agent.reports({ ...ASK, title: 'Still muted', group_key: 'b', tags: ['noisy'] });
  const lasting = await adds(inbox, { match: { tag: 'noisy' }, action: 'mute' });
  const ending = await adds(inbox, { match: {}, action: 'mute', until: inAnHour(), apply_to_open: true });
  expect(await inbox.cards({ unread: true })).toEqual([]);

  await query(site.databaseUrl, `UPDATE rules SET until = until - interval '1 hour' WHERE id = $1`, [
    ending.id,
  ]);

  await expect.poll(inbox.cards).toMatchObject([
    { title: 'Still muted', read_at: expect.any(String), rule: { id: lasting.id } },
    { title: 'Back', read_at: null, regressed_at: expect.any(String), rule: null },
  ]);
  expect(await rulesOf(inbox)).toEqual([lasting]);
});

test('rules snooze, archive and set priority, and the strongest is named', async ({ agent, inbox }) => {
  const until = inAnHour();
  await adds(inbox, { match: {}, action: 'set_priority', priority: 'min' });
  await adds(inbox, { match: { priority: 'normal' }, action: 'set_priority', priority: 'low' });
  await adds(inbox, { match: { tag: 'later' }, action: 'snooze', until });
  await adds(inbox, { match: { tag: 'junk' }, action: 'archive', name: 'No junk' });
  await agent.reports({ group_key: 'plain' });
  await agent.reports({ group_key: 'later', tags: ['later'] });
  await agent.reports({ group_key: 'later' });
  await agent.reports({ group_key: 'junk', tags: ['later', 'junk'] });

  expect(await inbox.cards()).toMatchObject([{ priority: 'low', rule: { action: 'set_priority' } }]);
  expect(await inbox.cards({ snoozed: true })).toMatchObject([
    { priority: 'low', snoozed_until: until, occurrences: 2, regressed_at: null, rule: { action: 'snooze' } },
  ]);
  expect(await inbox.cards({ archived: true })).toMatchObject([
    { triaged_by: 'rule:No junk', snoozed_until: null },
  ]);
});

test('a preview shows what would match, and changes nothing', async ({ agent, inbox }) => {
  await agent.reports({ title: 'One', group_key: 'a' });
  await agent.reports({ title: 'Other', group_key: 'b', type: 'pr.opened' });

  const { body } = await inbox.post('/rules/preview', { match: { type: 'job.*' } }).expect(200);

  expect({ ...body, items: titles(body.items) }).toEqual({
    count: 1,
    locked: 0,
    complete: true,
    items: ['One'],
  });
  expect(await inbox.cards({ unread: true })).toHaveLength(2);
});

test("a fleet's reader affects, sees and deletes only its fleet's rules", async ({ admin, fleet, inbox }) => {
  const other = `${fleet}-b`;
  const stranger = await admin.addAgent({ fleet: other });
  const theirs = await adds(admin, { match: { fleet: other, tag: 'none' }, action: 'mute' });
  const everyones = await adds(admin, {
    match: { agent: stranger.record.slug, tag: 'none' },
    action: 'mute',
  });
  const { changed, ...own } = await adds(inbox, {
    match: { agent: stranger.record.slug },
    action: 'archive',
    apply_to_open: true,
  });

  expect((await stranger.reports()).archived_at).toBeNull();
  expect(changed).toBe(0);
  expect(await rulesOf(inbox)).toEqual([own]);
  expectProblem(await inbox.post('/rules', { match: { fleet: other }, action: 'mute' }), 403);
  expectProblem(await inbox.post('/rules/preview', { match: { fleet: other } }), 403);
  for (const { id } of [theirs, everyones]) expectProblem(await inbox.delete(`/rules/${id}`), 404);
  const both = await admin.addViewer({ fleets: [fleet, other] });
  expectProblem(await both.post('/rules', { match: {}, action: 'mute' }), 422, 'match.fleet');
});

test('a bad rule is a 422 that names the field, and changes nothing', async ({ inbox }) => {
  const bad = [
    ['match', { match: undefined }],
    ['match', { match: { agnet: 'typo' } }],
    ['match.agent', { match: { agent: ' ' } }],
    ['match.type', { match: { type: 'deploy (.*)' } }],
    ['match.priority', { match: { priority: 'highest' } }],
    ['action', { action: 'silence' }],
    ['until', { until: 'tomorrow' }],
    ['until', { until: '2001-01-01T00:00:00Z' }],
    ['priority', { action: 'set_priority' }],
    ['priority', { priority: 'low' }],
    ['snooze_for', { action: 'snooze', snooze_for: 'a while' }],
  ] as const;
  for (const [field, rule] of bad)
    expectProblem(await inbox.post('/rules', { match: {}, action: 'mute', ...rule }), 422, field);
  expect(await rulesOf(inbox)).toEqual([]);
});

test('a rule counts the open cards that it changed, and gives their undo if asked', async ({
  agent,
  inbox,
}) => {
  await agent.reports();
  const apply = async (rule: object) =>
    (await inbox.post('/rules', { match: {}, apply_to_open: true, ...rule }).expect(201)).body;

  const lowered = await apply({ action: 'set_priority', priority: 'low', undoable: true });
  expect([lowered.changed, lowered.undo]).toEqual([1, undefined]);
  expect(await apply({ action: 'mute' })).not.toHaveProperty('undo');
  const { undo } = await apply({ action: 'snooze', undoable: true });
  expect(await inbox.cards()).toEqual([]);

  await inbox.post('/notifications/bulk', { action: 'undo', undo }).expect(200);
  expect(await inbox.cards()).toMatchObject([{ snoozed_until: null }]);
});
