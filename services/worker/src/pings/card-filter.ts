import { matcherOf, PRIORITIES } from '@agent-center/contracts';
import { allows } from '@agent-center/store';
import type { CardFilter, PingableCard, StoredDestination } from '@agent-center/store/pings';
import { isAsk } from './topics.ts';

/** Which cards a destination wants. Cards that last fired before it was added are left out. */
export function cardFilterOf({
  kind,
  match,
  min_priority,
  fleets,
  created_at,
}: StoredDestination): CardFilter {
  const matches = matcherOf(match);
  const lowest = PRIORITIES.indexOf(min_priority);
  return (card) =>
    PRIORITIES.indexOf(card.priority) >= lowest &&
    allows(fleets, card.fleet) &&
    card.last_seen_at >= created_at &&
    // Only an ask comes to an end, and so only its incident would.
    (kind !== 'pagerduty' || isAsk(card)) &&
    matches(card);
}

/** A filter that throws lets the card through. The filter is applied again before a ping, and reported then. */
function lenientFilterOf(destination: StoredDestination): CardFilter {
  let filter: CardFilter | undefined;
  return (card) => {
    try {
      filter ??= cardFilterOf(destination);
      return filter(card);
    } catch {
      return true;
    }
  };
}

/** Returns a function that gives the ids of the destinations that want a card. */
export function routerOf(destinations: readonly StoredDestination[]): (card: PingableCard) => string[] {
  const filters = destinations.map((each) => ({ id: each.id, wants: lenientFilterOf(each) }));
  return (card) => filters.filter(({ wants }) => wants(card)).map(({ id }) => id);
}
