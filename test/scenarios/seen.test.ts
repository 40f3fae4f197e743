import { expect } from 'vitest';
import { distinctPosts, titles } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const named = (title: string) => ({ title, group_key: title });
const newTo = async (reader, query = {}) => titles((await reader.get('/new', query).expect(200)).body.items);
const sees = (reader, ...cards) => reader.post('/seen', { cards }).expect(204);

test('a card is new to each person until they have seen its last fire, whoever reads it', async ({
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const auditor = await admin.addViewer({ fleets: [fleet], role: 'reader' });
  const [first, second] = [await agent.reports(named('First')), await agent.reports(named('Second'))];

  await inbox.triages(first, 'read').expect(200);
  await sees(inbox, first, second);
  expect([await newTo(inbox), await newTo(auditor)]).toEqual([[], ['Second', 'First']]);

  await sees(auditor, second);
  expect(await newTo(auditor)).toEqual(['First']);
  expect((await inbox.get(`/notifications/${second.id}`)).body).toMatchObject({
    read_at: null,
    version: second.version,
  });

  await agent.reports(named('Second'));
  await sees(inbox, second);
  expect(await newTo(inbox)).toEqual(['Second']);
});

test("a mark cannot cover later fires, go back, or touch another fleet's card", async ({
  admin,
  agent,
  inbox,
}) => {
  const foreign = await (await admin.addAgent()).reports();
  await agent.reports();
  const card = await agent.reports();

  await sees(inbox, { ...card, occurrences: 99 }, card, foreign, { id: 'nonsense', occurrences: 1 });
  await sees(inbox, { ...card, occurrences: 1 });

  const { body } = await inbox.get('/seen', { ids: `${card.id}, ${foreign.id},nonsense` }).expect(200);
  expect(body.items).toEqual([{ id: card.id, occurrences: 2 }]);
  expectProblem(
    await inbox.post('/seen', { cards: Array(201).fill({ id: card.id, occurrences: 1 }) }),
    422,
    'cards',
  );
  expectProblem(await inbox.post('/seen/all', { fleet: 'only-this' }), 422);
});

test('new cards come in pages, past any number that were seen, until all are marked', async ({
  agent,
  inbox,
}) => {
  const oldest = [];
  for (const title of ['A', 'B', 'C']) oldest.push(await agent.reports(named(title)));
  await agent.postsBatch(distinctPosts(210, () => ({ type: 'filler' })));
  await expect.poll(async () => (await inbox.facets()).counts.total).toBe(213);
  const fillers = (await inbox.cards({ type: 'filler' })).map(({ id, occurrences }) => ({ id, occurrences }));
  await sees(inbox, ...fillers.slice(0, 200));
  await sees(inbox, ...fillers.slice(200));

  const { body: page } = await inbox.get('/new', { limit: 2 });
  expect(titles(page.items)).toEqual(['C', 'B']);
  expect(await newTo(inbox, { cursor: page.next_cursor })).toEqual(['A']);

  await inbox.post('/seen/all').expect(204);
  await inbox.triages(oldest[0], 'read').expect(200);
  await agent.reports(named('B'));
  expect(await newTo(inbox)).toEqual(['B']);
});
