import { expect, test } from 'vitest';
import { SentPost } from '../posting/post.ts';
import { RunId, SentTime } from './input.ts';

test.for([
  '2031-01-01T09:00:00Z',
  '2031-01-01T09:00Z',
  '2031-01-01T09:00',
  ' 2031-01-01 10:00+01:00',
  '2031-01-01t04:00:00-0500',
  '2031-01-01 10:00:00 +0100',
  '2031-01-01 9:00:00 UTC',
])('%j is nine in the morning in UTC', (sent) => {
  expect(SentTime.parse(sent)).toBe('2031-01-01T09:00:00.000Z');
});

test('a run id may be a number, unless that has lost digits', () => {
  expect([12, ' 12 '].map((sent) => RunId.parse(sent))).toEqual(['12', '12']);
  expect(() => RunId.parse(JSON.parse('1935651600123456789'))).toThrow('Send it as a string.');
});

test('a post is not refused for such a number', () => {
  const sent = '{"type": "job.done", "title": "Done", "run_id": 1935651600123456789}';
  expect(SentPost.parse(JSON.parse(sent)).run_id).toBe('1935651600123456800');
});
