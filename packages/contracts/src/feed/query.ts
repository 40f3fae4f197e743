import type { Card } from '../cards/card.ts';
import { PRIORITIES, searchKey, type State, stateOf, STATES, tagKey } from '../cards/state.ts';
import { periodMatcherOf } from './card-period.ts';
import type { Filter, Order } from './feed.ts';
import { ME, NO_OWNER } from './owner-words.ts';

export { CARD_TIMES } from './card-period.ts';
export { ME, NO_OWNER };

// Which cards a filter selects, and in what order. The dashboard, the command, rules and pings all ask
// here. The store asks Postgres the same question, and a test holds the two to the same answer.

export type Matchable = Pick<
  Card,
  'fleet' | 'agent_slug' | 'type' | 'category' | 'priority' | 'source_app' | 'tags'
>;

/** The filters that name a value which an agent posted. */
type Values = Pick<Filter, 'fleet' | 'agent' | 'type' | 'category' | 'priority' | 'source_app' | 'tag'>;

let lastTags = { tags: [] as readonly string[], keys: [] as string[] };

/** One card is tried against many rules in a row, and folding the case of its tags is most of that work. */
function tagKeysOf({ tags }: Matchable): string[] {
  if (tags !== lastTags.tags) lastTags = { tags, keys: tags.map(tagKey) };
  return lastTags.keys;
}

export function valueMatcherOf(values: Values): (card: Matchable) => boolean {
  const { fleet, agent, type, category, priority, source_app } = values;
  const tag = values.tag && tagKey(values.tag);
  return (card) =>
    (!agent || card.agent_slug === agent) &&
    (!fleet || card.fleet === fleet) &&
    (!type || card.type === type) &&
    (!category || card.category === category) &&
    (!priority || card.priority === priority) &&
    (!source_app || card.source_app === source_app) &&
    (!tag || tagKeysOf(card).includes(tag));
}

/** The states that a filter lists. `otherwise` is for a filter that names none. */
export function statesIn({ state, archived, snoozed }: Filter, otherwise: State[] = ['open']): State[] {
  const words = state?.split(',');
  if (words) return STATES.filter((each) => words.includes(each) || words.includes('all'));
  if (archived) return ['archived'];
  return snoozed ? ['snoozed'] : otherwise;
}

/** What a search looks in. The control character keeps it from matching across two fields. */
export function searchTextOf({ title, body, group_key }: Pick<Card, 'title' | 'body' | 'group_key'>): string {
  return searchKey([title, body, group_key].join('\u001f'));
}

/** The dashboard filters its list many times a second, and folding 10,000 bodies each time would show. */
const searchTexts = new WeakMap<Card, string>();

function mentions(card: Card, words: string): boolean {
  const text = searchTexts.get(card) ?? searchTextOf(card);
  searchTexts.set(card, text);
  return text.includes(words);
}

function hasOwner(card: Card, owner: string): boolean {
  return owner === NO_OWNER ? card.category === 'attention' && !card.owner : card.owner === owner;
}

/** The filter's `owner` must be a name in full, "none", or "me" along with `ownName`. */
export function filterMatcherOf(filter: Filter, ownName = ME): (card: Card) => boolean {
  const owner = filter.owner === ME ? ownName : filter.owner;
  const states = statesIn(filter);
  const isInPeriod = periodMatcherOf(filter);
  const hasValues = valueMatcherOf(filter);
  const words = filter.q && searchKey(filter.q);
  return (card) =>
    states.includes(stateOf(card)) &&
    isInPeriod(card) &&
    (!filter.unread || !card.read_at) &&
    hasValues(card) &&
    (!owner || hasOwner(card, owner)) &&
    (!words || mentions(card, words));
}

export interface Sort {
  /** Cards with the same time are sorted by id, in the same direction. */
  time: 'last_seen_at' | 'archived_at' | 'snoozed_until';
  isAscending?: true;
  /** The one state whose cards have that time, if not all do. */
  state?: Exclude<State, 'open'>;
}

export const SORTS: Record<Order, Sort> = {
  archived: { time: 'archived_at', state: 'archived' },
  waking: { time: 'snoozed_until', isAscending: true, state: 'snoozed' },
  priority: { time: 'last_seen_at' },
  recent: { time: 'last_seen_at' },
  oldest: { time: 'last_seen_at', isAscending: true },
};

/** The orders in which a filter's cards can be listed. That of its own state comes first, if it has one. */
export function ordersFor(filter: Filter): Order[] {
  const states = statesIn(filter);
  return (Object.keys(SORTS) as Order[]).filter((order) =>
    states.every((state) => (SORTS[order].state ?? state) === state),
  );
}

/** Negative if `a` comes first. A card that has left the order's state comes last. */
export function compareCards(a: Card, b: Card, order: Order): number {
  if (order === 'priority' && a.priority !== b.priority)
    return PRIORITIES.indexOf(b.priority) - PRIORITIES.indexOf(a.priority);
  const { time, isAscending } = SORTS[order];
  const direction = isAscending ? 1 : -1;
  const [aTime, bTime] = [a[time], b[time]];
  if (aTime === bTime) return direction * (Number(a.id) - Number(b.id));
  if (!aTime || !bTime) return aTime ? -1 : 1;
  return aTime > bTime ? direction : -direction;
}
