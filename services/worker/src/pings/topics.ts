import { countAgents, isBlocker, PRIORITIES } from '@agent-center/contracts';
import type { BlockerHistory, PingedBlocker, PlannedCard, Topic } from '@agent-center/store/pings';

/** With the ping for its first ask, which came before it formed, a blocker has three. */
const MAX_PINGS_PER_BLOCKER = 2;
/** The second is kept for when it has grown this many times over, or goes on after its asks were read. */
const GROWTH_WORTH_A_PING = 10;

export const rankOf = (card?: Pick<PlannedCard, 'priority'>): number =>
  card ? PRIORITIES.indexOf(card.priority) : 0;

export const byUrgency = (a: PlannedCard, b: PlannedCard): number =>
  rankOf(b) - rankOf(a) || Number(a.id) - Number(b.id);

export const isAsk = ({ category }: PlannedCard): boolean => category === 'attention';

/** The asks among the cards by cause, the most urgent first. */
export function asksByCause<Card extends PlannedCard>(cards: readonly Card[]): Map<string, Card[]> {
  const byCause = new Map<string, Card[]>();
  for (const card of cards.toSorted(byUrgency)) {
    if (!card.cause || !isAsk(card)) continue;
    if (!byCause.has(card.cause)) byCause.set(card.cause, []);
    byCause.get(card.cause)?.push(card);
  }
  return byCause;
}

/** Each blocker that the cards make by themselves is a topic, and so is each other card. */
export function foldIntoTopics<Card extends PlannedCard>(cards: readonly Card[]): Topic<Card>[] {
  const blockers = [...asksByCause(cards)]
    .filter(([cause, asks]) => isBlocker(cause, { cards: asks.length, agents: countAgents(asks) }))
    .map(([cause, asks]) => ({ cause, cards: asks, count: asks.length }));
  const folded = new Set(blockers.flatMap((blocker) => blocker.cards));
  return [
    ...blockers,
    ...cards.filter((card) => !folded.has(card)).map((card) => ({ cards: [card], count: 1 })),
  ];
}

export type Told = Pick<PingedBlocker, 'ping_id' | 'pings' | 'pinged_cards' | 'cards'>;

/** What a destination has been told of a blocker once `added` more asks are dealt with, by `ping_id` or by no ping. */
function toldAfter(history: BlockerHistory, added: number, ping_id: string): Told {
  const { pinged, peers, has_peer_as_urgent, has_unread_peer } = history;
  // With one ask left, it had ended, and forms again now.
  if (!pinged || peers < 2) {
    const cards = added + peers;
    return { ping_id, pings: 1, pinged_cards: cards, cards };
  }
  const { pings, pinged_cards } = pinged;
  const cards = pinged.cards + added;
  if (pinged.ping_id === ping_id || !has_peer_as_urgent)
    return { ping_id, pings, pinged_cards: cards, cards };
  const hasNews = !has_unread_peer || cards >= pinged_cards * GROWTH_WORTH_A_PING;
  return hasNews && pings < MAX_PINGS_PER_BLOCKER
    ? { ping_id, pings: pings + 1, pinged_cards: cards, cards }
    : { ping_id: pinged.ping_id, pings, pinged_cards, cards };
}

/** What one page of a destination's notices comes to. */
export interface PageTopics {
  /** What the next ping is to tell of. Each has all of its cards in the page. */
  topics: Topic[];
  /** How many of those an earlier page has already given to that ping. */
  continued: number;
  /** Each blocker that has asks in the page, whether or not it is a topic. */
  blockers: { cause: string; cards: PlannedCard[]; told: Told }[];
}

/** A blocker is a topic when it forms, when its priority rises, and once more. Any other card is a topic by itself. */
export function topicsOf(
  cards: readonly PlannedCard[],
  historyOf: (cause: string) => BlockerHistory | undefined,
  pingId: string,
): PageTopics {
  const page: PageTopics = { topics: [], continued: 0, blockers: [] };
  const single = new Set(cards);
  for (const [cause, asks] of asksByCause(cards)) {
    const history = historyOf(cause);
    const areEnough = isBlocker(cause, { cards: asks.length, agents: countAgents(asks) });
    if (!history || !(history.peers > 0 || areEnough)) continue;
    for (const ask of asks) single.delete(ask);
    const told = toldAfter(history, asks.length, pingId);
    page.blockers.push({ cause, cards: asks, told });
    if (told.ping_id === pingId) page.topics.push({ cause, cards: asks, count: asks.length });
    if (history.pinged?.ping_id === pingId) page.continued += 1;
  }
  for (const card of single) page.topics.push({ cards: [card], count: 1 });
  return page;
}
