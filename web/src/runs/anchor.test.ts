import type { Run } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { findGap } from './anchor.ts';

/** Each letter is a run, and a capital is that run in a later state. */
const runsOf = (letters: string) =>
  [...letters].map((letter) => ({ id: letter.toLowerCase(), state_since: letter }) as Run);

test.each([
  ['xyabde', 4],
  ['Dabe', 3],
  ['ab', 2],
  ['', undefined],
])('when c leaves abcde and the list becomes "%s", its place is %s', (after, gap) => {
  expect(findGap(runsOf('abcde'), runsOf(after), 2)).toBe(gap);
});
