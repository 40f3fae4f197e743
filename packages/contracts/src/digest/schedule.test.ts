import { expect, test } from 'vitest';
import { check } from '../input/check.ts';
import { SentDigestSchedule } from './schedule.ts';

function read(field: 'days' | 'at' | 'time_zone', typed: unknown): string {
  const checked = check(SentDigestSchedule, { at: '09:00', time_zone: 'UTC', [field]: typed });
  return checked.errors ? checked.errors.map(({ msg }) => msg).join(' ') : String(checked.value[field]);
}

test.for([
  ['days', [' FRI ', 'Monday'], 'mon,fri'],
  ['days', ['tues', 'thurs'], 'tue,thu'],
  ['days', 'Mon - Wed, sun', 'mon,tue,wed,sun'],
  ['days', 'mon thu', 'mon,thu'],
  ['days', ['friday–monday', 'sat'], 'mon,fri,sat,sun'],
  ['at', ' 9:30 ', '09:30'],
  ['at', '09:30:00', '09:30'],
  ['at', '9am', '09:00'],
  ['at', '5:30 P.M.', '17:30'],
  ['at', '12am', '00:00'],
  ['at', '12:15\u202fPM', '12:15'],
  ['time_zone', ' america/new york', 'America/New_York'],
  ['time_zone', 'utc', 'UTC'],
  ['time_zone', 'CET', 'CET'],
  ['time_zone', 'Asia/Kolkata', 'Asia/Kolkata'],
] as const)('%s: %j is %s', ([field, typed, meant]) => {
  expect(read(field, typed)).toBe(meant);
});

test.for([
  ['days', ['mon-someday', 'month', 't', 'mon-wed-fri', [1], ['']], 'Send one of: mon, tue'],
  ['at', [':30', '9', 9, '24:00', '13pm', '09:30:15'], 'Send a time of day'],
  ['time_zone', ['BST', 'ist', 'EST'], 'An abbreviation can mean several'],
  ['time_zone', ['Berlin', 'UTC+2'], 'Send a time zone'],
] as const)('%s: each of %j is refused', ([field, values, advice]) => {
  for (const typed of values) expect(read(field, typed)).toContain(advice);
});
