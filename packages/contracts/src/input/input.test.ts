import { expect, test } from 'vitest';
import { SentTime } from './input.ts';

test.for([
  '2031-01-01T09:00:00Z',
  '2031-01-01T09:00Z',
  '2031-01-01T09:00',
  ' 2031-01-01 10:00+01:00',
  '2031-01-01t04:00:00-0500',
])('%j is nine in the morning in UTC', (sent) => {
  expect(SentTime.parse(sent)).toBe('2031-01-01T09:00:00.000Z');
});
