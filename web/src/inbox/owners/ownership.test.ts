import { expect, test } from 'vitest';
import { ownerFiguresOf, ownerOffersFor, ownershipOf } from './ownership.ts';
import { describeStep, whoHas } from './wording.ts';

const ask = (owner: string | null, fields = {}) => ({
  category: 'attention',
  fleet: 'shop',
  owner,
  ...fields,
});
const loaded = (...members) => ({ members, hasUnloaded: false });
const summarised = (owner: string | null, unowned: number) => ({
  members: [],
  hasUnloaded: true,
  owner,
  unowned,
});

/** An action that takes from somebody is marked with "!". */
const offered = (rows) =>
  ownerOffersFor(ownershipOf(rows, 'me', ({ fleet }) => fleet === 'shop'))
    .map(({ action, takesOver }) => action + (takesOver ? '!' : ''))
    .join(' ');

test.each([
  ['an ask that nobody has', [ask(null)], 'take assign'],
  ['a snoozed one', [ask(null, { snoozed_until: 'later' })], 'take assign'],
  ['my own', [ask('me')], 'release assign'],
  ["another's", [ask('bo')], 'take! release! assign!'],
  ['one of each', [ask(null), ask('me'), ask('bo')], 'take release assign!'],
  ['activity', [ask(null, { category: 'activity' })], ''],
  ['an archived ask', [ask('me', { archived_at: 'earlier' })], ''],
  ['an ask in a fleet that I only read', [ask(null, { fleet: 'lab' })], ''],
  ['a blocker that another has in part', [loaded(ask('bo'), ask(null))], 'take! release! assign!'],
  [
    'my blocker, but for a fleet that I only read',
    [loaded(ask('me'), ask(null, { fleet: 'lab' }))],
    'release assign',
  ],
  ['a large blocker that nobody has', [summarised(null, 900)], 'take assign'],
  ['a large blocker that I have in part', [summarised('me', 3)], 'take release assign'],
])('what is offered for %s', (_, rows, expected) => {
  expect(offered(rows)).toBe(expected);
});

test("a blocker's owner is the one who has most of it, and its unowned asks are counted", () => {
  const cards = [null, null, null, 'al', 'bo', 'bo'].map((owner) => ask(owner));
  expect(ownerFiguresOf(cards)).toEqual({ owner: 'bo', unowned: 3 });
  expect(ownerFiguresOf([ask(null)])).toEqual({ owner: null, unowned: 1 });
});

test('owners are named as people know them, and a long list is cut short', () => {
  expect(whoHas(['viewer:al'])).toBe('al has');
  expect(whoHas(['admin', 'person:bo@example.com'])).toBe('admin and bo@example.com have');
  expect(whoHas(['a', 'b', 'c', 'd', 'e'])).toBe('a, b, and 3 others have');
});

test.each([
  [12.5 * 60_000, 'in 12m'],
  [20_000, 'in under a minute'],
  [-20_000, 'any moment now'],
])('a step that is %i ms away is %s', (ms, words) => {
  expect(describeStep({ to: 'viewer:al', at: new Date(ms).toISOString() }, 0)).toBe(
    `Escalates to al ${words}`,
  );
});
