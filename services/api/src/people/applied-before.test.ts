import { expect, test } from 'vitest';
import { appliedBefore, IN_FLIGHT_MS } from './applied-before.ts';

const NOW = 9_000_000;
const byFleet = new Map([['payments', 5_000_000]]);

test.for([
  ["a fleet's backlog holds the time back", Infinity, ['payments'], 5_000_000],
  ['for a reader of every fleet too', Infinity, 'all', 5_000_000],
  ["another fleet's does not", Infinity, ['search'], NOW],
  ['a job that names no fleet does', 4_000_000, ['search'], 4_000_000],
] as const)('%s', ([, ofAnyFleet, grant, expected]) => {
  expect(appliedBefore({ ofAnyFleet, byFleet }, grant, NOW).getTime()).toBe(expected - IN_FLIGHT_MS);
});
