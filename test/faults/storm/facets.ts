import assert from 'node:assert/strict';
import type { Reader } from '../../support/actors.ts';
import { assertBlockersMatchRecount } from '../../support/blocker-recount.ts';

function countsOf(values: string[]) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

async function assertStateMatchesRecount(reader: Reader, query: object): Promise<void> {
  const [facets, cards] = [await reader.facets(query), await reader.cards(query)];
  const listed = (facet: string) =>
    Object.fromEntries(facets[facet].map(({ value, count }) => [value, count]));
  assert.deepEqual(listed('types'), countsOf(cards.map(({ type }) => type)));
  assert.deepEqual(listed('tags'), countsOf(cards.flatMap(({ tags }) => tags)));
  assert.deepEqual(listed('agents'), countsOf(cards.map(({ agent_slug }) => agent_slug)));
  const asks = cards.filter(({ category }) => category === 'attention');
  const { total, unread, attention } = facets.counts;
  assert.deepEqual(
    [total, unread, attention],
    [cards.length, cards.filter(({ read_at }) => !read_at).length, asks.length],
  );
}

export async function assertFacetsMatchRecount(reader: Reader): Promise<void> {
  for (const query of [{}, { archived: true }]) await assertStateMatchesRecount(reader, query);
  await assertBlockersMatchRecount(reader);
}
