import type { StoredCard } from '../cards/fields.ts';
import { woken } from './triage.ts';

/**
 * A snooze that runs out is a reminder, so the card pings again. An unread card that a rule snoozed is left
 * out, or one that keeps firing would ping at the end of every snooze, and so more often than with no rule.
 */
export function afterSnoozeEnded(card: StoredCard, now: string): StoredCard {
  const isReminder = card.rule?.action !== 'snooze' || card.read_at;
  return isReminder ? { ...woken(card), reminded_at: now } : woken(card);
}
