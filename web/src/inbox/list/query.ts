import type { Card, Filter, Order, Priority } from '@agent-center/contracts';
import { searchKey, stateOf, tagKey } from '@agent-center/contracts/card-state';

/** One list of the feed. This file repeats the server's rules, so that a live card finds its place. */
export interface Query {
  filter: Filter;
  order: Order;
}

export const RANKS: Record<Priority, number> = { min: 0, low: 1, normal: 2, high: 3, urgent: 4 };

export function isInState(card: Card, { archived, snoozed }: Filter): boolean {
  return stateOf(card) === (archived ? 'archived' : snoozed ? 'snoozed' : 'open');
}

/** A list is laid out many times a second, and folding 10,000 bodies each time would show. */
const searchTexts = new WeakMap<Card, string>();

function mentions(card: Card, words: string): boolean {
  const text = searchTexts.get(card) ?? searchKey([card.title, card.body, card.group_key].join('\u001f'));
  searchTexts.set(card, text);
  return text.includes(searchKey(words));
}

export function matches(card: Card, filter: Filter): boolean {
  const { category, priority, type, agent, fleet, source_app, tag, unread, q } = filter;
  return (
    isInState(card, filter) &&
    (!category || card.category === category) &&
    (!priority || card.priority === priority) &&
    (!type || card.type === type) &&
    (!agent || card.agent_slug === agent) &&
    (!fleet || card.fleet === fleet) &&
    (!source_app || card.source_app === source_app) &&
    (!unread || !card.read_at) &&
    (!tag || card.tags.some((each) => tagKey(each) === tagKey(tag))) &&
    (!q || mentions(card, q))
  );
}

/** Negative if `a` comes first. */
export function compare(a: Card, b: Card, order: Order): number {
  if (order === 'priority' && a.priority !== b.priority) return RANKS[b.priority] - RANKS[a.priority];
  if (a.last_seen_at !== b.last_seen_at) return a.last_seen_at > b.last_seen_at ? -1 : 1;
  return Number(b.id) - Number(a.id);
}
