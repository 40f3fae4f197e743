import {
  type Matchable,
  matcherOf,
  type Rule,
  RULE_ACTIONS,
  type RuleAction,
  type RuleMark,
} from '@agent-center/contracts';
import { archived } from '../feed/archived.ts';
import type { StoredCard } from '../feed/stored-card.ts';

const DEFAULT_SNOOZE_SECONDS = 3600;

const strengthOf = (action: RuleAction): number => RULE_ACTIONS.indexOf(action);

export const markOf = ({ id, name, action }: Rule): RuleMark => ({ id, name, action });

function snoozeEnd({ snooze_for, until }: Rule, now: string): string {
  if (!snooze_for && until) return until;
  return new Date(Date.parse(now) + (snooze_for ?? DEFAULT_SNOOZE_SECONDS) * 1000).toISOString();
}

function effectOf(rule: Rule, card: StoredCard, now: string, earlier?: StoredCard): Partial<StoredCard> {
  switch (rule.action) {
    case 'set_priority':
      return { priority: rule.priority ?? card.priority };
    case 'snooze':
      // A repeat neither wakes it nor moves the end, or a card that keeps firing would never wake.
      return earlier?.snoozed_until
        ? { snoozed_until: earlier.snoozed_until, regressed_at: earlier.regressed_at }
        : { snoozed_until: snoozeEnd(rule, now) };
    case 'mute':
      return { read_at: earlier?.read_at ?? now, regressed_at: null };
    case 'archive':
      return archived(card, now, `rule:${rule.name}`);
  }
}

/** `earlier` is the card before the fire, if there was one. A card names the strongest rule that touched it. */
export function touched(card: StoredCard, rule: Rule, now: string, earlier?: StoredCard): StoredCard {
  const isStrongest = !card.rule || strengthOf(rule.action) >= strengthOf(card.rule.action);
  return { ...card, ...effectOf(rule, card, now, earlier), rule: isStrongest ? markOf(rule) : card.rule };
}

/** The rules, sorted by fleet and made ready to be tried on every fire. */
export class Rulebook {
  readonly #byFleet = new Map<string | undefined, { rule: Rule; matches: (card: Matchable) => boolean }[]>();

  constructor(readonly rules: readonly Rule[]) {
    for (const rule of rules) {
      const { fleet } = rule.match;
      if (!this.#byFleet.has(fleet)) this.#byFleet.set(fleet, []);
      this.#byFleet.get(fleet)?.push({ rule, matches: matcherOf(rule.match) });
    }
  }

  /** Weakest first, and among equals oldest first. */
  matching(card: Matchable, now: string): Rule[] {
    const found: Rule[] = [];
    for (const fleet of [undefined, card.fleet])
      for (const { rule, matches } of this.#byFleet.get(fleet) ?? [])
        if (matches(card) && (!rule.until || rule.until > now)) found.push(rule);
    return found.sort((a, b) => strengthOf(a.action) - strengthOf(b.action) || (a.id < b.id ? -1 : 1));
  }

  /** Every rule sees the card as it fired. The newest sets its priority, and the strongest puts it away. */
  applyTo(fired: StoredCard, now: string, earlier?: StoredCard): StoredCard {
    if (this.rules.length === 0) return fired;
    const found = this.matching(fired, now);
    const [priority, strongest] = [found.findLast(({ action }) => action === 'set_priority'), found.at(-1)];
    const card = priority ? touched(fired, priority, now) : fired;
    return strongest && strongest !== priority ? touched(card, strongest, now, earlier) : card;
  }
}
