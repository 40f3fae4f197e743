import { expect, test } from 'vitest';
import { duration } from './arguments.ts';

test.for(['90', ' 90S ', '1.5m', '1m30s', '90 seconds'])('%j is a minute and a half', (typed) => {
  expect(duration(typed)).toBe(90_000);
});

test.for(['', '-1m', '1:30', 'long'])('%j is no duration', (typed) => {
  expect(() => duration(typed)).toThrow('such as 30s');
});
