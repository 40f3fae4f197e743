import { expect, test, vi } from 'vitest';
import { boundOf } from './period-bound.ts';

const NOW = new Date('2031-05-31T12:00:00Z');

test.each([
  ['2031-05-04', '2031-05-04T00:00', '2031-05-05T00:00'],
  [' 2031-12-31 ', '2031-12-31T00:00', '2032-01-01T00:00'],
  ['2031/5/4', '2031-05-04T00:00', '2031-05-05T00:00'],
  ['Yesterday', '2031-05-30T00:00', '2031-05-31T00:00'],
  ['2031-02', '2031-02-01T00:00', '2031-03-01T00:00'],
])('%j is all of that day or month', (typed, since, until) => {
  expect(boundOf(typed, 'since', NOW)).toBe(`${since}:00.000Z`);
  expect(boundOf(typed, 'until', NOW)).toBe(`${until}:00.000Z`);
});

test.each([
  ['30d', '2031-05-01T12:00'],
  ['-30D', '2031-05-01T12:00'],
  ['2 hours ago', '2031-05-31T10:00'],
  ['Now', '2031-05-31T12:00'],
  ['2031-05-04 09:00', '2031-05-04T09:00'],
  ['2031/5/4 9:00', '2031-05-04T09:00'],
  ['Yesterday 18:00', '2031-05-30T18:00'],
  ['2031-05-04T09:00:00,000000000+02:00', '2031-05-04T07:00'],
  ['2031-05-04t09:00:00z', '2031-05-04T09:00'],
  ['2031-05-04 09:00 UTC', '2031-05-04T09:00'],
  ['2031-05-04T09:00+02:00', '2031-05-04T07:00'],
  ['2031-05-04 09:00:00 -0330', '2031-05-04T12:30'],
  ['2031-05-04 09:00:00+02', '2031-05-04T07:00'],
  ['2031-05-04T09:00:00 02:00', '2031-05-04T07:00'],
])('%j is a moment', (typed, time) => {
  for (const bound of ['since', 'until'] as const) expect(boundOf(typed, bound, NOW)).toBe(`${time}:00.000Z`);
});

test.each([
  // The clocks go back on this day, so it has 25 hours.
  ['2031-04-06', '2031-04-05T11:00', '2031-04-06T12:00'],
  ['today', '2031-05-31T12:00', '2031-06-01T12:00'],
  ['2031-05-04 09:00:00', '2031-05-03T21:00', '2031-05-03T21:00'],
  ['2031-05-04 09:00 utc', '2031-05-04T09:00', '2031-05-04T09:00'],
  ['2031-05-04 09:00 +02', '2031-05-04T07:00', '2031-05-04T07:00'],
  ['1h', '2031-05-31T11:00', '2031-05-31T11:00'],
])('%j can be read in local time', (typed, since, until) => {
  vi.stubEnv('TZ', 'Pacific/Auckland');
  expect(boundOf(typed, 'since', NOW, 'local')).toBe(`${since}:00.000Z`);
  expect(boundOf(typed, 'until', NOW, 'local')).toBe(`${until}:00.000Z`);
});

test.each([
  '2031',
  '20310504',
  '05/04/2031',
  '2031-02-30',
  '2031-13',
  '2031-02-30T09:00Z',
  '2031-05-04T24:00Z',
  '2031-05-04T09:61Z',
  '0000-01-01',
  'last week',
  'yesterday evening',
  '2 months',
  '2M',
  '999999999999d',
  '9999-12',
])('%j is refused', (typed) => expect(boundOf(typed, 'until', NOW)).toBeUndefined());
