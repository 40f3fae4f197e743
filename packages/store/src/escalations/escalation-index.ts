import { type Matchable, matcherOf, PRIORITIES, type StoredEscalation } from '@agent-center/contracts';
import { canEscalate, type Escalatable } from '@agent-center/contracts/lifecycle';

interface Compiled {
  escalation: StoredEscalation;
  matches: (card: Matchable) => boolean;
}

function compile(escalation: StoredEscalation): Compiled {
  const hasValues = matcherOf(escalation.match);
  const priorities = PRIORITIES.slice(PRIORITIES.indexOf(escalation.min_priority));
  return { escalation, matches: (card) => priorities.includes(card.priority) && hasValues(card) };
}

/** All the escalations, by fleet and compiled once, because they are tried on every change to an ask. */
export class EscalationIndex {
  readonly #byFleet = new Map<string | undefined, Compiled[]>();

  constructor(escalations: readonly StoredEscalation[]) {
    for (const escalation of escalations) {
      const { fleet } = escalation.match;
      this.#byFleet.set(fleet, [...(this.#byFleet.get(fleet) ?? []), compile(escalation)]);
    }
  }

  /** Every one that matches applies, so that a fleet's own cannot shadow one for all fleets. */
  applyingTo(card: Matchable & Escalatable): StoredEscalation[] {
    const found: StoredEscalation[] = [];
    if (!canEscalate(card)) return found;
    for (const fleet of [undefined, card.fleet])
      for (const { escalation, matches } of this.#byFleet.get(fleet) ?? [])
        if (matches(card)) found.push(escalation);
    return found;
  }
}
