import type { RunDetail, RunStep } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { fetchTimeline } from './timeline.ts';

/** The steps from the first number to the last. */
const stepsOf = ([first = 1, last = 0]: number[]) =>
  Array.from({ length: last - first + 1 }, (_, index) => ({ id: String(first + index) }) as RunStep);

test.each([
  { name: 'a long run opens at its latest steps', stored: [1, 250], wanted: [151, 250], requests: 1 },
  { name: 'new steps push out none', stored: [1, 290], shown: [151, 250], wanted: [151, 290], requests: 1 },
  { name: 'the start stays', stored: [1, 430], shown: [1, 190], wanted: [1, 430], requests: 3 },
  { name: 'earlier steps', stored: [1, 260], shown: [151, 250], more: true, wanted: [51, 260], requests: 2 },
  { name: 'the first was pruned', stored: [20, 60], shown: [1, 50], wanted: [20, 60], requests: 1 },
  { name: 'a flood is cut off', stored: [1, 9000], shown: [1, 100], wanted: [8001, 9000], requests: 5 },
  { name: 'more were asked for', stored: [1, 1210], shown: [1, 1200], wanted: [11, 1210], requests: 6 },
])('a timeline: $name', async ({ stored, shown = [], more = false, wanted, requests }) => {
  const newestFirst = stepsOf(stored).reverse();
  let asked = 0;
  const timeline = await fetchTimeline(
    async ({ limit, cursor = '0' }) => {
      asked += 1;
      const end = Number(cursor) + limit;
      const next_cursor = end < newestFirst.length ? String(end) : null;
      return { steps: newestFirst.slice(Number(cursor), end), next_cursor } as RunDetail;
    },
    stepsOf(shown),
    more,
  );
  expect([timeline.steps, timeline.hasEarlier, asked]).toEqual([
    stepsOf(wanted),
    wanted[0] !== stored[0],
    requests,
  ]);
});
