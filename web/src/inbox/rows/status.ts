import type { Card, Filter, Order } from '@agent-center/contracts';
import { stateOf } from '@agent-center/contracts/card-state';
import { statesIn } from '@agent-center/contracts/feed-query';
import { age, ago, fullTime, shortTime } from '../../format/time.ts';

export const isWaiting = (card: Card): boolean => stateOf(card) === 'open' && card.category === 'attention';

/** Where a card is now, in a word. */
export function statusOf(card: Card): string {
  if (card.archived_at) return card.triaged_by?.startsWith('agent:') ? 'Resolved' : 'Archived';
  if (card.snoozed_until) return 'Snoozed';
  return card.category === 'attention' ? 'Needs you' : 'Activity';
}

/** Whether someone else moved it while the list was held. */
export const hasLeft = (card: Card, filter: Filter): boolean =>
  !statesIn(filter).includes(stateOf(card)) || card.category !== (filter.category ?? card.category);

interface ShownTime {
  time: string;
  prefix?: string;
  text: string;
  hint: string;
}

export function waitOf(since: string, now: number): ShownTime {
  const waited = age(since, now);
  return {
    time: since,
    prefix: 'waiting',
    text: waited === 'now' ? '<1m' : waited,
    hint: `Waiting since ${fullTime(since)}`,
  };
}

/**
 * The time that matters most: when it was archived, in a list that is in that order; when a snooze ends; how
 * long an ask has waited; or else the last fire.
 */
export function timeOf(card: Card, now: number, order?: Order): ShownTime {
  const { archived_at: archived, snoozed_until: until, waiting_since: since, last_seen_at: last } = card;
  if (archived && order === 'archived') {
    const status = statusOf(card);
    return {
      time: archived,
      prefix: status.toLowerCase(),
      text: ago(archived, now),
      hint: `${status} ${fullTime(archived)}`,
    };
  }
  if (until)
    return { time: until, prefix: 'until', text: shortTime(until), hint: `Snoozed until ${fullTime(until)}` };
  if (since && isWaiting(card)) return waitOf(since, now);
  return { time: last, text: age(last, now), hint: `Last fired ${fullTime(last)}` };
}
