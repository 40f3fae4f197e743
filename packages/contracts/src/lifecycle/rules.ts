import type { StoredCard } from '../cards/fields.ts';
import { RULE_ACTIONS, type RuleMark } from '../rules/mark.ts';
import type { Rule } from '../rules/rule.ts';
import { archived } from './archive.ts';
import { secondsAfter } from './time.ts';

const DEFAULT_SNOOZE_SECONDS = 3600;

export const strengthOf = ({ action }: RuleMark): number => RULE_ACTIONS.indexOf(action);

const markOf = ({ id, name, action }: Rule): RuleMark => ({ id, name, action });

function snoozeEnd({ snooze_for, until }: Rule, now: string): string {
  return !snooze_for && until ? until : secondsAfter(now, snooze_for ?? DEFAULT_SNOOZE_SECONDS);
}

function effectOf(rule: Rule, card: StoredCard, now: string, beforeFire?: StoredCard): Partial<StoredCard> {
  switch (rule.action) {
    case 'set_priority':
      return { priority: rule.priority ?? card.priority };
    case 'snooze':
      // A repeat does not move the snooze's end, or a card that keeps firing would never wake.
      return beforeFire?.snoozed_until
        ? { snoozed_until: beforeFire.snoozed_until, regressed_at: beforeFire.regressed_at }
        : { snoozed_until: snoozeEnd(rule, now) };
    case 'mute':
      return { read_at: beforeFire?.read_at ?? card.read_at ?? now, regressed_at: null };
    case 'archive':
      return archived(card, now, `rule:${rule.name}`);
  }
}

/** Of the rules that act on a card, it names the strongest. */
export function afterRule(card: StoredCard, rule: Rule, now: string, beforeFire?: StoredCard): StoredCard {
  const isStrongest = !card.rule || strengthOf(rule) >= strengthOf(card.rule);
  return { ...card, ...effectOf(rule, card, now, beforeFire), rule: isStrongest ? markOf(rule) : card.rule };
}

/** A new rule that matches a card which is already there. It is the same object if the rule leaves it alone. */
export function afterRuleAdded(card: StoredCard, rule: Rule, now: string): StoredCard {
  if (card.archived_at) return card;
  // A restored card still names the rule that archived it. A mute must be named, or its end would pass the card by.
  const isRestored = card.rule?.action === 'archive';
  return afterRule(isRestored ? { ...card, rule: null } : card, rule, now);
}

/** A muted ask comes back unread, unless another mute is among the rules that still match it. */
export function afterMuteEnded(ask: StoredCard, matching: readonly Rule[], now: string): StoredCard {
  const otherMute = matching.findLast(({ id, action }) => action === 'mute' && id !== ask.rule?.id);
  return otherMute
    ? { ...ask, rule: markOf(otherMute) }
    : { ...ask, rule: null, read_at: null, regressed_at: now };
}
