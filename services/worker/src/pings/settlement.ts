import type { PlannedCard, Settlement, SummaryDraft } from '@agent-center/store/pings';
import type { PageTopics } from './topics.ts';

/** What becomes of a page's notices. Either one of the `pings` has all of its topics, or each ping has one. */
export function settlementOf(
  destination_id: string,
  cardIds: readonly string[],
  page: PageTopics,
  pings: readonly SummaryDraft[],
): Settlement {
  const pingIds = new Map(pings.map(({ most_urgent, ping_id }) => [most_urgent[0]?.cards[0]?.id, ping_id]));
  const pingIdOf = ([first]: readonly PlannedCard[]): string =>
    pingIds.get(first?.id) ?? pings[0]?.ping_id ?? '';
  const topicCauses = new Set(page.topics.map(({ cause }) => cause));
  const blockers = page.blockers.map(({ cause, cards, told }) => ({
    cards,
    pinged: {
      ...told,
      destination_id,
      cause,
      ping_id: topicCauses.has(cause) ? pingIdOf(cards) : told.ping_id,
    },
  }));
  const singles = page.topics.flatMap(({ cause, cards }) => (cause ? [] : cards));

  const covered = [
    ...blockers.flatMap(({ cards, pinged: { ping_id } }) =>
      cards.map(({ id }) => ({ destination_id, card_id: id, ping_id })),
    ),
    ...singles.map((card) => ({ destination_id, card_id: card.id, ping_id: pingIdOf([card]) })),
  ];
  const coveredIds = new Set(covered.map(({ card_id }) => card_id));
  return {
    covered,
    dropped: cardIds.filter((id) => !coveredIds.has(id)).map((card_id) => ({ destination_id, card_id })),
    blockers: blockers.map(({ pinged }) => pinged),
    lone: singles.flatMap(({ cause }) => (cause ? { destination_id, cause } : [])),
  };
}
