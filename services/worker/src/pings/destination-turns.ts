import { type DestinationBacklog, MAX_COUNTED_NOTICES } from '@agent-center/store/pings';
import { isDue } from './plan.ts';

export const MAX_TOGETHER = 50;
const REST_AFTER_FAILURE_MS = 5000;

interface Standing {
  /** Rises with each turn that is given. It is zero until the destination has had one. */
  lastTurn: number;
  needsOwnTurn: boolean;
  restsUntil: number;
}

export interface Turns {
  /** Destinations with a few notices each, to be written in one transaction. */
  together: string[];
  /** The others, each for a transaction of its own. The one that has waited longest is first. */
  alone: string[];
}

/** Decides whose pings are written next, so that neither a large backlog nor a broken destination holds up the rest. */
export class DestinationTurns {
  #standings = new Map<string, Standing>();
  #turnsGiven = 0;

  constructor(private readonly onError: (destinationId: string, error: unknown) => void) {}

  next(backlogs: readonly DestinationBacklog[], now: number): Turns {
    this.#standings = new Map(backlogs.map(({ id }) => [id, this.#standingOf(id)]));
    const due = backlogs
      .filter((backlog) => this.#isDue(backlog, now))
      .sort((a, b) => this.#standingOf(a.id).lastTurn - this.#standingOf(b.id).lastTurn);
    const isSmall = ({ id, kind, draft, notices }: DestinationBacklog): boolean =>
      kind !== 'pagerduty' && !draft && notices < MAX_COUNTED_NOTICES && !this.#standingOf(id).needsOwnTurn;
    return {
      // The newest first, so that an ask does not wait for a card that went to thousands of devices before it.
      together: due
        .filter(isSmall)
        .sort((a, b) => Date.parse(b.first_at ?? '') - Date.parse(a.first_at ?? ''))
        .slice(0, MAX_TOGETHER)
        .map(({ id }) => id),
      alone: due.filter((backlog) => !isSmall(backlog)).map(({ id }) => id),
    };
  }

  separate(destinationIds: readonly string[]): void {
    for (const id of destinationIds) this.#standingOf(id).needsOwnTurn = true;
  }

  recordTurn(destinationId: string): void {
    this.#standingOf(destinationId).lastTurn = ++this.#turnsGiven;
  }

  recordFailure(destinationId: string, error: unknown, now: number): void {
    Object.assign(this.#standingOf(destinationId), {
      needsOwnTurn: true,
      restsUntil: now + REST_AFTER_FAILURE_MS,
    });
    this.onError(destinationId, error);
  }

  #isDue(backlog: DestinationBacklog, now: number): boolean {
    if (now < this.#standingOf(backlog.id).restsUntil) return false;
    try {
      return isDue(backlog, now);
    } catch (error) {
      this.recordFailure(backlog.id, error, now);
      return false;
    }
  }

  #standingOf(id: string): Standing {
    return this.#standings.get(id) ?? { lastTurn: 0, needsOwnTurn: false, restsUntil: 0 };
  }
}
