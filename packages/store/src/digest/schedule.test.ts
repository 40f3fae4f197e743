import { type DigestSchedule, WEEKDAYS } from '@agent-center/contracts';
import { expect, test } from 'vitest';
import { afterSending, coveredUntil, endOfDigest, nextTimeOf, scheduled } from './schedule.ts';

const daily = (at: string, time_zone: string): DigestSchedule => ({ days: [...WEEKDAYS], at, time_zone });
const MONDAYS: DigestSchedule = { days: ['mon'], at: '09:00', time_zone: 'Europe/Berlin' };
const iso = (time: string): string => new Date(time).toISOString();

test.for([
  ['keeps its hour as the clocks go forward', MONDAYS, ['2031-03-24T08:00Z', '2031-03-31T07:00Z']],
  ['keeps its hour as they go back', MONDAYS, ['2031-10-20T07:00Z', '2031-10-27T08:00Z']],
  [
    'comes an hour later if it is skipped',
    daily('02:30', 'America/New_York'),
    ['2031-03-08T07:30Z', '2031-03-09T07:30Z', '2031-03-10T06:30Z'],
  ],
  [
    'comes once if it is passed twice',
    daily('01:30', 'America/New_York'),
    ['2031-11-01T05:30Z', '2031-11-02T05:30Z', '2031-11-03T06:30Z'],
  ],
  [
    "is on the zone's own Monday",
    { ...MONDAYS, time_zone: 'Pacific/Kiritimati' },
    ['2031-05-04T19:00Z', '2031-05-11T19:00Z'],
  ],
] as const)('a scheduled time %s', ([, schedule, times]) => {
  const following = times.slice(0, -1).map((time) => nextTimeOf(schedule, iso(time)));

  expect(following).toEqual(times.slice(1).map(iso));
});

const first = scheduled(null, { schedule: MONDAYS, is_only: false }, iso('2031-05-07T12:00Z'));

test('the first digest covers the time since the schedule would last have sent one', () => {
  expect([coveredUntil(first), first.due_at]).toEqual(['2031-05-05T07:00Z', '2031-05-12T07:00Z'].map(iso));
});

test('one digest settles all the times that an outage passed over', () => {
  const now = iso('2031-06-03T12:00Z');
  const next = afterSending(first, now, now);

  expect([coveredUntil(next), next.due_at]).toEqual([now, iso('2031-06-09T07:00Z')]);
});

test('a due digest waits a while for the posts from before its time, and its period is never empty', () => {
  const [behind, farBehind] = [iso('2031-05-09T18:00Z'), iso('2031-05-01T18:00Z')];

  expect(endOfDigest(first, first.due_at, 0)).toBe(first.due_at);
  expect(endOfDigest(first, behind, 60_000)).toBeUndefined();
  expect(endOfDigest(first, behind, 3_600_000)).toBe(behind);
  expect(endOfDigest(first, farBehind, 3_600_000)).toBe('2031-05-05T07:00:00.001Z');
});

test('the same schedule leaves a digest due, and another goes on from the last one', () => {
  const sent = afterSending(first, first.due_at, first.due_at);
  const later = iso('2031-05-20T12:00Z');

  expect(scheduled(sent, { schedule: { ...MONDAYS }, is_only: false }, later)).toEqual(sent);
  expect(scheduled(sent, { schedule: daily('18:00', 'UTC'), is_only: false }, later)).toMatchObject({
    due_at: iso('2031-05-20T18:00Z'),
    covered_until: first.due_at,
  });
});
