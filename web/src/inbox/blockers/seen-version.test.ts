import { expect, test } from 'vitest';
import { seenVersion } from './seen-version.ts';

const seen = { version: 10, cards: 5, unread: 0, last_seen_at: '2031-05-04T09:00:00.000Z' };

test.each([
  ['were only marked read', {}, 20],
  ['are fewer', { cards: 4 }, 20],
  ['have fired', { last_seen_at: '2031-05-04T09:00:01.000Z' }, 10],
  ['are more', { cards: 6 }, 10],
  ['are unread again', { unread: 1 }, 10],
])('the version to send for a blocker whose cards %s', (_, change, version) => {
  expect(seenVersion(seen, { ...seen, version: 20, ...change })).toBe(version);
});
