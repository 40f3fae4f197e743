import type { StoredCard } from '../cards/fields.ts';
import type { Matchable } from '../feed/query.ts';
import { matcherOf } from '../rules/match.ts';
import type { Rule } from '../rules/rule.ts';
import { afterRule, strengthOf } from './rules.ts';

/** Whoever cannot end a rule must not be able to override it with another, so a lock ranks as high as its scope. */
function rankOf({ locked, match }: Rule): number {
  if (!locked) return 0;
  return match.fleet === undefined ? 2 : 1;
}

/** All the rules, indexed by fleet and compiled once, because they are tried on every fire. */
export class Rulebook {
  readonly #byFleet = new Map<string | undefined, { rule: Rule; matches: (card: Matchable) => boolean }[]>();

  constructor(readonly rules: readonly Rule[]) {
    for (const rule of rules) {
      const { fleet } = rule.match;
      if (!this.#byFleet.has(fleet)) this.#byFleet.set(fleet, []);
      this.#byFleet.get(fleet)?.push({ rule, matches: matcherOf(rule.match) });
    }
  }

  /** Of the rules in force that match the card, those of the highest rank: weakest first, and among equals oldest first. */
  matching(card: Matchable, now: string): Rule[] {
    const found: Rule[] = [];
    for (const fleet of [undefined, card.fleet])
      for (const { rule, matches } of this.#byFleet.get(fleet) ?? [])
        if (matches(card) && (!rule.until || rule.until > now)) found.push(rule);
    const highest = found.reduce((rank, rule) => Math.max(rank, rankOf(rule)), 0);
    return found
      .filter((rule) => rankOf(rule) === highest)
      .sort((a, b) => strengthOf(a) - strengthOf(b) || (a.id < b.id ? -1 : 1));
  }

  /**
   * Every rule is matched against the card as it fired, so no rule triggers another. The newest rule
   * that sets a priority does so, and the strongest of the others snoozes, mutes or archives the card.
   */
  afterFire(fired: StoredCard, now: string, beforeFire?: StoredCard): StoredCard {
    if (this.rules.length === 0) return fired;
    const found = this.matching(fired, now);
    const [priority, strongest] = [found.findLast(({ action }) => action === 'set_priority'), found.at(-1)];
    const card = priority ? afterRule(fired, priority, now) : fired;
    return strongest && strongest !== priority ? afterRule(card, strongest, now, beforeFire) : card;
  }
}
