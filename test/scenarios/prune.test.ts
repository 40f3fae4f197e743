import { expect } from 'vitest';
import { age } from '../support/cards.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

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
