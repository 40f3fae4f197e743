import type { Card } from '@agent-center/contracts';
import { countAgents, isBlocker } from '@agent-center/contracts/blockers';
import { pluralize } from '../../format/numbers.ts';
import { isWaiting } from '../rows/status.ts';

/** A card, or a blocker in the shape of a card. */
export interface Row extends Card {
  /** A blocker's cards. While the list is held, those that have left are still among them. */
  members?: Card[];
}

const BLOCKER_PREFIX = 'blocker-';

export const isBlockerId = (id: string | undefined): boolean => Boolean(id?.startsWith(BLOCKER_PREFIX));

export const holds = ({ id, members }: Row, wanted: string | undefined): boolean =>
  id === wanted || Boolean(members?.some((card) => card.id === wanted));

/** The cards that an action on these rows is for. */
export const cardsOf = (rows: Iterable<Row>): Card[] =>
  [...rows].flatMap((row) => row.members?.filter(isWaiting) ?? row);

function rowOf(members: [Card, ...Card[]]): Row {
  const waiting = members.filter(isWaiting);
  const [top = members[0]] = waiting;
  const { id, title } = members.reduce((first, ask) => (Number(ask.id) < Number(first.id) ? ask : first));
  return {
    ...top,
    id: BLOCKER_PREFIX + id,
    title,
    agent_name: pluralize(countAgents(waiting.length > 0 ? waiting : members), 'agent'),
    occurrences: 1,
    waiting_since: waiting.map(({ waiting_since }) => waiting_since).sort()[0] ?? null,
    read_at: waiting.some(({ read_at }) => !read_at) ? null : top.read_at,
    members,
  };
}

function blockersAmong(cards: Card[]): [Card, ...Card[]][] {
  const byCause = new Map<string, [Card, ...Card[]]>();
  for (const card of cards) {
    if (card.cause && !byCause.get(card.cause)?.push(card)) byCause.set(card.cause, [card]);
  }
  return [...byCause].flatMap(([cause, asks]) =>
    isBlocker(cause, { cards: asks.length, agents: countAgents(asks) }) ? [asks] : [],
  );
}

/** Each blocker takes the place of its first card. */
export function foldBlockers(cards: Card[]): Row[] {
  const places = new Map<Card, Row | undefined>();
  for (const members of blockersAmong(cards)) {
    for (const card of members) places.set(card, undefined);
    places.set(members[0], rowOf(members));
  }
  return places.size === 0
    ? cards
    : cards.flatMap((card) => (places.has(card) ? (places.get(card) ?? []) : card));
}
