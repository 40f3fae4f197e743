import { openDatabase } from '@agent-center/store';
import { expect } from 'vitest';
import { newMergedCause } from '../../packages/store/src/blockers/cause.ts';
import { addMerge } from '../../packages/store/src/blockers/merges.ts';
import { ask } from '../support/blockers.ts';
import { age } from '../support/cards.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { ageRun, copyRun, listedRunIds, reported, runDetail } from '../support/read-runs.ts';
import { test } from '../support/scenario.ts';
import { kindsOf, timelineOf } from '../support/timeline.ts';

test('cards that have not fired for the retention go, and streams are told', async ({
  admin,
  agent,
  inbox,
  site,
}) => {
  const [open, archived, young] = [
    await agent.reports(),
    await agent.reports({ group_key: 'b' }),
    await agent.reports({ group_key: 'c' }),
  ];
  await inbox.triages(archived, 'archive');
  const stream = await inbox.stream();
  await age(site.databaseUrl, open, 91);
  await age(site.databaseUrl, archived, 91);
  await age(site.databaseUrl, young, 89);

  const sql = (text) => query(site.databaseUrl, text, [agent.record.fleet]);
  await sql(`INSERT INTO uptime_spans
    SELECT $1, now() - make_interval(days => n + 1), now() - make_interval(days => n) FROM unnest('{730, 801}'::int[]) n`);

  await admin.post('/prune').expect(200, { deleted: 2 });

  expect(await sql('SELECT FROM uptime_spans WHERE fleet = $1')).toHaveLength(1);
  expect(await inbox.cards()).toMatchObject([{ id: young.id }]);
  expect((await inbox.facets()).counts.total).toBe(1);
  expect((await inbox.facets({ archived: true })).counts.total).toBe(0);
  await expect.poll(() => stream.of('reset')).not.toHaveLength(0);
  await agent.posts().expect(201);
  stream.close();
});

test('a live card loses its old occurrences and keeps its count', async ({ admin, agent, inbox, site }) => {
  await age(site.databaseUrl, await agent.reports({ title: 'Old' }), 91);
  const { id } = await agent.reports({ title: 'New' });

  await (await admin.addViewer()).get('/prune').expect(200, { deleted: 0 });

  const { body } = await inbox.get(`/notifications/${id}`);
  expect(body).toMatchObject({ occurrences: 2, history: [{ payload_json: { title: 'New' } }] });
});

test('it needs a reader of all fleets, and a link cannot trigger it with the cookie', async ({
  admin,
  inbox,
}) => {
  expectProblem(await inbox.post('/prune'), 403);
  expectProblem(await admin.get('/prune'), 401);
});

test('a live card loses its old entries but not its notes, and a pruned one leaves nothing', async ({
  admin,
  agent,
  inbox,
  site,
  fleet,
}) => {
  const cards = [await agent.reports(), await agent.reports({ group_key: 'gone' })];
  for (const card of cards) {
    await inbox.triages(card, 'read');
    await inbox.triages(card, 'notes', { text: 'Keep' });
  }
  await query(
    site.databaseUrl,
    `UPDATE timeline_entries SET at = at - interval '91 days' WHERE fleets = $1`,
    [[fleet]],
  );
  await inbox.triages(cards[1], 'archive');
  await age(site.databaseUrl, cards[0], 91);
  await agent.reports();
  await age(site.databaseUrl, cards[1], 91);

  await admin.post('/prune').expect(200);

  expect(kindsOf(await timelineOf(inbox, cards[0]))).toEqual(['fired', 'note', 'fired']);
  expect(
    await query(site.databaseUrl, 'SELECT FROM timeline_entries WHERE card_id = $1', [cards[1].id]),
  ).toEqual([]);
});

test("a blocker's old note is kept while it lasts, and pruned once its end is as old", async ({
  admin,
  agent,
  inbox,
  site,
  fleet,
}) => {
  const [lasting, ended] = [fleet, `${fleet}-ended`];
  const asks = (blocked_on, group_key) => agent.reports({ category: 'attention', blocked_on, group_key });
  const cards = [];
  for (const obstacle of [lasting, ended]) {
    cards.push(await asks(obstacle, `${obstacle}-a`));
    await asks(obstacle, `${obstacle}-b`);
    await inbox.post(`/blockers/${cards.at(-1).id}/notes`, { text: obstacle }).expect(201);
  }
  await inbox.post(`/blockers/${cards[1].id}/triage`, { action: 'archive' }).expect(200);
  await Promise.all(['c', 'd'].map((name) => asks(ended, name)));
  const causes = (await inbox.cards()).map(({ cause }) => cause);
  const sql = (text) => query(site.databaseUrl, `${text} WHERE cause = ANY($1)`, [causes]);
  for (const table of ['timeline_entries', 'blocker_ends'])
    await sql(`UPDATE ${table} SET at = at - interval '91 days'`);

  await admin.post('/prune').expect(200);

  expect(await sql('SELECT detail FROM timeline_entries')).toEqual([{ detail: { text: lasting } }]);
  expect(await sql('SELECT FROM blocker_ends')).toEqual([]);
});

test('a merge whose asks have yet to move into it is kept, until they are gone', async ({
  admin,
  agent,
  inbox,
  site,
  fleet,
}) => {
  for (const n of [1, 2, 3]) await agent.reports(ask(`Refund ${n}`, { blocked_on: `${fleet} ${n}` }));
  const [lone, ...others] = await inbox.cards();
  const { body } = await inbox.post('/blockers/merge', { ids: others.map(({ id }) => id) }).expect(200);
  const db = openDatabase(site.databaseUrl, 1);
  const merge = { causes: [lone.cause, body.cause], fleets: [fleet], into: newMergedCause() };
  await addMerge(db, merge).finally(() => db.$disconnect());
  async function mergedAfterPrune() {
    await admin.post('/prune').expect(200);
    return query(site.databaseUrl, 'SELECT FROM merges WHERE merged_into = $1', [merge.into]);
  }

  expect(await mergedAfterPrune()).toHaveLength(4);
  for (const card of [lone, ...others]) await inbox.triages(card, 'archive');
  expect(await mergedAfterPrune()).toEqual([]);
});

test('a run that ended long ago leaves nothing, and one that goes on loses only its old steps', async ({
  admin,
  agent,
  inbox,
  site,
}) => {
  const { run: ended } = await agent.reports({ category: 'attention', run_id: 'ended' });
  await reported(agent, { run_id: 'ended', state: 'failed' });
  const resumed = await reported(agent, { run_id: 'resumed', state: 'failed' });
  const due = await reported(agent, { run_id: 'due', state: 'working', expect_again_in: '100d' });
  for (const id of [ended, resumed.id, due.id]) await ageRun(site.databaseUrl, id, 91);
  await copyRun(site.databaseUrl, ended, 1100);
  await reported(agent, { run_id: 'resumed', state: 'done' });

  await admin.post('/prune').expect(200);

  expect(await listedRunIds(inbox)).toEqual(['resumed', 'due']);
  expect((await runDetail(inbox, resumed.id)).steps).toMatchObject([{ state: 'done' }]);
  for (const table of ['run_steps', 'run_asks'])
    expect(await query(site.databaseUrl, `SELECT FROM ${table} WHERE run = $1`, [ended])).toEqual([]);
});

test('a run that an older replica left behind in a move follows its agent', async ({
  admin,
  agent,
  inbox,
  site,
  fleet,
}) => {
  const sql = (text, ...values) => query(site.databaseUrl, text, values);
  const { run } = await agent.reports({ category: 'attention', run_id: 'asking' });
  await admin.patch(`/agents/${agent.record.slug}`, { fleet: `${fleet}-new` }).expect(200);
  await expect.poll(() => sql('SELECT FROM agent_changes WHERE agent_id = $1', agent.record.id)).toEqual([]);
  await sql('UPDATE runs SET fleet = $2 WHERE id = $1', run, fleet);
  expect(await runDetail(inbox, run)).toMatchObject({ ask: null, steps: [] });

  await admin.post('/prune').expect(200);

  await expect.poll(() => listedRunIds(inbox)).toEqual([]);
  expect(await runDetail(admin, run)).toMatchObject({ fleet: `${fleet}-new` });
});
