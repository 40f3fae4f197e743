import { expect, test } from 'vitest';
import { cardsOf, holds } from '../list/rows.ts';
import { foldBlockers } from './fold.ts';

const at = (minute: number) => new Date(minute * 60_000).toISOString();

const card = (id: number, cause: string | null, fields = {}) => ({
  id: String(id),
  cause,
  title: `Ask ${id}`,
  body: 'Its own words',
  source_link: `https://ci.example/${id}`,
  category: 'attention',
  priority: 'normal',
  agent_id: String(id),
  fleet: 'shop',
  version: id,
  waiting_since: at(id),
  last_seen_at: at(id),
  ...fields,
});

const resolved = { archived_at: at(99) };
const SUMMARY = { cause: 'named.a', title: 'The vault', cards: 500, agents: 400, resolved: 3 };

function fold(cards, { summary = undefined, isBlocker = true, hasAll = false, isNarrowed = false } = {}) {
  return foldBlockers(cards, {
    answerFor: (cause) => (cause === summary?.cause ? { summary, isBlocker } : undefined),
    hasAllOf: () => hasAll,
    isNarrowed,
  });
}

test("a blocker takes its first card's place, counts its cards, and borrows no body or link", () => {
  const rows = fold([
    card(1, 'named.b'),
    card(4, 'named.a', { read_at: at(5) }),
    card(3, null),
    card(2, 'named.a', { priority: 'urgent', fleet: 'labs', blocked_on: 'vault' }),
    card(5, null),
  ]);

  expect(rows.map(({ id }) => id)).toEqual(['1', 'blocker-named.a', '3', '5']);
  expect(rows[1]).toMatchObject({
    title: 'vault',
    agents: 2,
    fleets: 2,
    unread: 1,
    priority: 'urgent',
    waiting_since: at(2),
  });
  expect(JSON.stringify({ ...rows[1], members: [] })).not.toMatch(/Ask|own words|ci\.example/);
});

test("the same words from one agent stay apart, but one agent's asks that name an obstacle fold", () => {
  const twice = (cause: string) => [1, 2].map((id) => card(id, cause, { agent_id: '1' }));
  expect(fold(twice('words.a'))).toHaveLength(2);
  expect(fold(twice('named.a'))).toHaveLength(1);
});

test("one loaded card is enough for a row with the server's figures", () => {
  expect(fold([card(1, 'named.a')], { summary: SUMMARY })).toMatchObject([{ ...SUMMARY, hasUnloaded: true }]);
});

test('a list that has every card is believed over a summary that lags', () => {
  const rows = fold([card(1, 'named.a'), card(2, 'named.a')], { summary: SUMMARY, hasAll: true });
  expect(rows).toMatchObject([{ title: 'The vault', cards: 2, resolved: 3, hasUnloaded: false }]);
});

test('under a filter, a row claims only the cards that match', () => {
  const cards = [card(1, 'named.a'), card(2, 'named.a')];
  const filtered = { summary: SUMMARY, isNarrowed: true };
  expect(fold(cards, filtered)).toMatchObject([{ cards: 2, agents: 2, outOf: 500, hasUnloaded: false }]);
  expect(fold(cards.slice(1), filtered)).toEqual(cards.slice(1));
});

test('a held row stays one row as its cards leave: first its last ask, and then a cleared blocker', () => {
  const ended = { summary: SUMMARY, isBlocker: false };
  const [last, ...others] = fold([card(1, 'named.a', resolved), card(2, 'named.a')], ended);
  expect([last.id, others]).toEqual(['2', []]);
  expect(holds(last, 'blocker-named.a')).toBe(true);

  const cleared = fold([card(1, 'named.a', resolved), card(2, 'named.a', resolved)], ended);
  expect(cleared).toMatchObject([{ title: 'The vault', cards: 0 }]);
  expect(cardsOf(cleared)).toEqual([]);
});
