import { expect, test } from 'vitest';
import { takeTurns } from './scan-turns.ts';

const turn = (fleet, count, resumesAfter?) => ({
  fleet,
  resumesAfter,
  cards: Array.from({ length: count }, (_, n) => ({
    id: `${fleet}-${n}`,
    version: n + 1,
    is_pingable: true,
  })),
});
const destinations = (count) => () => Array.from({ length: count }, (_, n) => `destination-${n}`);

test('a flood stops at its share, and the fleet after it is scanned whole', () => {
  const { notices, behind } = takeTurns([turn('loud', 500), turn('quiet', 1)], destinations(10));

  expect(behind).toEqual(new Map([['loud', 100]]));
  expect([notices.length, notices.at(-1).card.id]).toEqual([1010, 'quiet-0']);
});

test('a burst is seen as one, however many destinations each card has', () => {
  expect(takeTurns([turn('loud', 50)], destinations(3000)).behind).toEqual(new Map([['loud', 5]]));
});

test('a fleet with more to scan stays behind, even if none of the cards that were read is left', () => {
  expect(takeTurns([turn('loud', 0, 77)], destinations(1)).behind).toEqual(new Map([['loud', 77]]));
});
