import { expect, test } from 'vitest';
import { chooseLoud, chooseNew, DAY_MS, type OpenedCard, usualCount } from './unusual.ts';

const card = (fields: Partial<OpenedCard> = {}): OpenedCard => ({
  agent_id: 'cron',
  group_id: 'k:backup-2031-05-04',
  type: 'job.done',
  fingerprint: 'backup finished',
  category: 'activity',
  priority: 'normal',
  occurrences: 1,
  cause: null,
  ...fields,
});

test.for([
  ['with a fresh key each night', { group_id: 'k:backup-2031-05-03' }, false],
  ['of a group that had other words', { fingerprint: 'backup started', type: 'job.started' }, false],
  ['with other words and another key', { group_id: 'k:sync', fingerprint: 'sync finished' }, true],
  ['whose words came as another type', { group_id: 'k:old', type: 'job.failed' }, true],
  ['that only another agent had', { agent_id: 'other' }, true],
] as const)('whether a card %s is new', ([, earlier, isNew]) => {
  expect(chooseNew([card()], [card(earlier)])).toEqual(isNew ? [card()] : []);
});

test('a new type comes first, then an ask, and one card stands for its agent and type, or its cause', () => {
  const opened = [
    card({ group_id: 'a', fingerprint: 'a' }),
    card({ group_id: 'b', fingerprint: 'b', occurrences: 9 }),
    card({ group_id: 'c', fingerprint: 'c', type: 'input.needed', category: 'attention', cause: 'named.1' }),
    card({ group_id: 'e', agent_id: 'other', category: 'attention', cause: 'named.1', priority: 'low' }),
    card({ group_id: 'd', fingerprint: 'd', type: 'disk.full', priority: 'min' }),
  ];
  const earlier = [card(), card({ type: 'input.needed' }), card({ agent_id: 'other', fingerprint: 'x' })];

  expect(chooseNew(opened, earlier).map(({ group_id }) => group_id)).toEqual(['d', 'c', 'b']);
});

const WEEKLY_BURST = [1, 1, 1, 1, 1, 1, 100, 1, 1, 1, 1, 1, 1, 100];

test.for([
  { daily: [100, 100], days: 1 / 24, usual: 100 },
  { daily: WEEKLY_BURST, days: 25 / 24, usual: 100 },
  { daily: WEEKLY_BURST, days: 2.6, usual: 102 },
  { daily: WEEKLY_BURST, days: 28, usual: 424 },
  { daily: [0, 0, 0, 50], days: 1, usual: 50 },
  { daily: [0], days: 0, usual: 0 },
])('over $days days, $daily makes $usual usual', ({ daily, days, usual }) => {
  expect(usualCount(daily, days * DAY_MS)).toBe(usual);
});

test('loud is at least 20 and three times the usual, with the largest excess first', () => {
  const volumes = [
    { count: 19, usual: 0 },
    { count: 20, usual: 0 },
    { count: 299, usual: 100 },
    { count: 300, usual: 100 },
  ];

  expect(chooseLoud(volumes)).toEqual([volumes[3], volumes[1]]);
});
