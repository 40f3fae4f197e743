import { expect, test } from 'vitest';
import { ESTIMATED_SECONDS } from './scales.ts';
import { stepNames } from './step-names.ts';

test.each([
  [0.25, 'under 1s'],
  [59.8, 'about 1m'],
  [258, 'about 4m'],
  [5040, 'about 1.5h'],
  [200_000, 'about 2.5d'],
])('an estimate of %d seconds reads "%s"', (seconds, text) => {
  expect(ESTIMATED_SECONDS.format(seconds)).toBe(text);
});

test("a week's steps and its axis have dates, which tell its first day from its last", () => {
  const [first, last] = ['2031-05-14T12:00:00Z', '2031-05-21T12:00:00Z'].map((start) =>
    stepNames(start, 6 * 3600),
  );
  expect(first.tick).not.toBe(last.tick);
  expect(first.name).not.toBe(last.name);
});

test("a month's step says that its day is one of UTC", () => {
  expect(stepNames('2031-05-14T00:00:00Z', 86_400).name).toMatch(/, UTC$/);
});
