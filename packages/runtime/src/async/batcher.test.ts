import { expect, test } from 'vitest';
import { batcher } from './batcher.ts';

test('what arrives during one flush goes into the next, and each item gets its own result', async () => {
  const batches = [];
  const late = [];
  const double = batcher(async (items: number[]) => {
    if (batches.push(items) === 1) late.push(double(2), double(3));
    return items.map((item) => item * 2);
  });

  expect([await double(1), ...(await Promise.all(late))]).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1], [2, 3]]);
});

test('a batch stays within its limit, and an item over the limit goes alone', async () => {
  const batches = [];
  const add = batcher(async (items: number[]) => (batches.push(items), items), {
    weigh: (item) => item,
    max: 5,
  });

  await Promise.all([2, 3, 9, 1, 1].map(add));

  expect(batches).toEqual([[2, 3], [9], [1, 1]]);
});

test('a failed flush fails its own items and no later ones', async () => {
  const add = batcher(async (items: string[]) => {
    if (items.includes('bad')) throw new Error('Refused');
    return items;
  });

  expect(await Promise.allSettled([add('bad'), add('beside it')])).toMatchObject([
    { status: 'rejected' },
    { status: 'rejected' },
  ]);
  expect(await add('later')).toBe('later');
});
