import type { Card } from '@agent-center/contracts';
import { stateOf } from '@agent-center/contracts/card-state';
import { age, fullTime, shortTime } from '../../format/time.ts';

export const isWaiting = (card: Card): boolean => stateOf(card) === 'open' && card.category === 'attention';

/** Where a card is now, in a word. */
export function statusOf(card: Card): string {
  if (card.archived_at) return card.triaged_by?.startsWith('agent:') ? 'Resolved' : 'Archived';
  if (card.snoozed_until) return 'Snoozed';
  return card.category === 'attention' ? 'Needs you' : 'Activity';
}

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

/** The time that matters most: when a snooze ends, how long an ask has waited, or else the last fire. */
export function timeOf(card: Card, now: number): ShownTime {
  const { snoozed_until: until, waiting_since: since, last_seen_at: last } = card;
  if (until)
    return { time: until, prefix: 'until', text: shortTime(until), hint: `Snoozed until ${fullTime(until)}` };
  if (since && isWaiting(card)) return waitOf(since, now);
  return { time: last, text: age(last, now), hint: `Last fired ${fullTime(last)}` };
}
