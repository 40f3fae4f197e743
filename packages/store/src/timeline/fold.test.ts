import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupAlike, toBlockerEntry, withFireRuns } from './fold.ts';

const AT = '2031-05-04T09:00:00.000Z';
const FIRES = 12;

/** Pages as the store does, from the position of each page's last item. */
function walk(rows, order, limit) {
  const step = order === 'oldest' ? 1 : -1;
  const [start, end] = order === 'oldest' ? [0, FIRES] : [FIRES, 0];
  const ordered = order === 'oldest' ? rows : rows.toReversed();
  const items = [];
  for (let after; ;) {
    const found = ordered.filter(({ id }) => !after || (id - after.id) * step > 0).slice(0, limit + 1);
    const placed = withFireRuns(found, {
      order,
      from: after?.fires ?? start,
      to: found.length > limit ? undefined : end,
    });
    items.push(...placed.slice(0, limit).map(({ item }) => item));
    if (placed.length <= limit) return items;
    after = placed[limit - 1].position;
  }
}

test('pages of any size hold each row and each fire once, even if clocks have put rows out of order', () => {
  const counts = fc.array(fc.integer({ min: 0, max: FIRES }), { maxLength: 10 });
  const property = fc.property(
    counts,
    fc.constantFrom('oldest', 'newest'),
    fc.integer({ min: 1, max: 5 }),
    (fires, order, limit) => {
      const rows = fires.map((count, index) => ({ at: AT, id: index + 1, fires: count }));
      const items = walk(rows, order, limit);
      expect(items).toEqual(walk(rows, order, 100));

      const oldestFirst = order === 'oldest' ? items : items.toReversed();
      const numbersUpTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
      expect(oldestFirst.filter(({ id }) => id)).toEqual(rows);
      expect(oldestFirst.flatMap(({ first, last = 0 }) => numbersUpTo(last).slice(first - 1))).toEqual(
        numbersUpTo(FIRES),
      );
    },
  );
  fc.assert(property, { seed: 8765, numRuns: 200 });
});

const row = { id: 1, at: AT, kind: 'read', by: 'admin', detail: {}, card_id: '1', cards: 250 };
const next = { ...row, id: 2, card_id: '251', cards: 50 };

test.for([
  ['the chunks of one action', {}, [300]],
  ["two people's actions", { by: 'viewer:bob' }, [250, 50]],
  ['one action done again later', { at: '2031-05-04T09:05:00.000Z' }, [250, 50]],
  ['one action done twice to the same ask', { card_id: '1' }, [250, 50]],
  ['actions that differ in a detail', { detail: { undo: true } }, [250, 50]],
])("a blocker's timeline counts %s", ([, difference, cards]) => {
  const entries = groupAlike([row, { ...next, ...difference }]).map((group) =>
    toBlockerEntry(group, 'oldest'),
  );
  expect(entries.map((entry) => entry.cards)).toEqual(cards);
});
