import type { Run } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { filterOf, queriesOf, type RunQuery } from './filter.ts';
import { RunList } from './run-list.ts';

const PAGE = 100;
const numbers = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A list of the current and the ended runs, whose ids are numbers in ascending order. */
function listOf(server: { current: number[]; ended: number[]; isDown?: boolean }) {
  const asked: RunQuery[] = [];
  const list = new RunList(queriesOf({}), async (query) => {
    if (server.isDown) throw new Error('Down');
    asked.push(query);
    const rest = (query.current ? server.current : server.ended).filter(
      (id) => id > Number(query.cursor ?? -Infinity),
    );
    const items = rest.slice(0, PAGE).map((id) => ({ id: String(id) }) as Run);
    return { items, next_cursor: rest.length > PAGE ? (items.at(-1)?.id ?? null) : null };
  });
  return { list, asked, ids: () => list.runs.value?.map(({ id }) => Number(id)) };
}

test('runs that have ended follow the current ones, and one that ends between the two fetches is listed once', async () => {
  const { list, ids } = listOf({ current: [1, 2, 3], ended: [2, 9] });
  await list.refresh();
  expect([ids(), list.isComplete.value]).toEqual([[1, 3, 2, 9], true]);
});

test('a refresh fetches only what is in sight, and the rows above are fetched when they come back into it', async () => {
  const server = { current: numbers(10_000), ended: [] };
  const { list, asked, ids } = listOf(server);
  await list.refresh();
  expect(ids()).toEqual(numbers(PAGE));
  await list.loadToEnd(async () => void list.show(9980, 9999));
  expect(ids()).toEqual(server.current);

  server.current = [-1, ...server.current.filter((id) => id !== 5 && id !== 9990)];
  asked.length = 0;
  await list.refresh();
  expect(asked.map(({ cursor }) => cursor)).toEqual(['9899', undefined]);
  expect([ids()?.includes(5), ids()?.includes(9990)]).toEqual([true, false]);

  await list.show(0, 20);
  expect(ids()).toEqual(server.current.slice(0, PAGE));
  await list.show(250, 270);
  expect(ids()).toEqual(server.current.slice(0, 4 * PAGE));
});

test('the rows in sight stay loaded when a burst of new runs pushes them pages down', async () => {
  const server = { current: numbers(1000), ended: [] };
  const { list, ids } = listOf(server);
  await list.show(40, 60);
  server.current = [...numbers(250).map((id) => id - 250), ...server.current];
  await list.refresh();
  expect(ids()).toEqual(server.current.slice(0, 4 * PAGE));
});

test('a refresh that began at the top keeps the end if the reader has gone there meanwhile', async () => {
  const server = { current: numbers(450), ended: [] };
  const { list, asked, ids } = listOf(server);
  await list.loadToEnd(async () => {});
  asked.length = 0;

  const refreshed = list.refresh();
  while (asked.length === 0) await Promise.resolve();
  void list.show(449, 449);
  await refreshed;

  expect(ids()).toEqual(server.current);
});

test('a search shows its first matches while it looks for more', async () => {
  const match = { id: '1' } as Run;
  const list = new RunList(queriesOf({ state: 'all', q: 'rare' }), ({ cursor }) =>
    cursor ? new Promise(() => {}) : Promise.resolve({ items: [match], next_cursor: 'further' }),
  );
  void list.refresh();
  await expect.poll(() => list.runs.value, { interval: 1 }).toEqual([match]);
});

test('a failure keeps the rows, and is not tried again by scrolling', async () => {
  const server = { current: numbers(150), ended: [], isDown: false };
  const { list, ids } = listOf(server);
  await list.refresh();
  server.isDown = true;
  await list.refresh();
  server.isDown = false;
  await list.show(80, 99);
  expect([ids(), list.error.value]).toEqual([numbers(PAGE), new Error('Down')]);
  await list.refresh();
  expect([ids(), list.error.value]).toEqual([numbers(150), undefined]);
});

test.each([
  [{ state: ' Failed, LOST', fleet: 'Shop ' }, [{ state: 'failed,lost', fleet: 'shop', order: 'recent' }]],
  [{ state: ['failed', 'lost'] }, [{ state: 'failed,lost', order: 'recent' }]],
  [{ since: '7d' }, [{ since: '7d', order: 'recent' }]],
  [{ state: 'current', q: ' ' }, queriesOf({})],
])('the address %j is read as it was meant', (url, queries) => {
  expect(queriesOf(filterOf(url))).toEqual(queries);
});
