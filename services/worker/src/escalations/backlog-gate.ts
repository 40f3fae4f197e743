/** A queue whose oldest job is younger than this is keeping up. */
const CAUGHT_UP_MS = 1000;

/** A fleet that never catches up must still escalate. */
const MAX_HOLD_MS = 60_000;

/**
 * Holds a fleet's due steps while its posts are queued, since one of those may resolve the ask. A deadline need
 * only wait for the posts from before its time. A step also waits for those from between its time and the moment at
 * which it was found due, because a page about an ask that is already resolved helps nobody.
 */
export class BacklogGate {
  readonly #foundDueAt = new Map<string, number>();

  /** The time up to which the fleet's steps may be sent, if any may. `oldestJob` must be read after `now`. */
  admit(fleet: string, oldestJob: number, now: number): number | undefined {
    const foundAt = this.#foundDueAt.get(fleet) ?? now;
    this.#foundDueAt.set(fleet, foundAt);
    if (oldestJob <= foundAt) return undefined;
    if (now - oldestJob < CAUGHT_UP_MS) return Math.min(now, oldestJob);
    return now - foundAt >= MAX_HOLD_MS ? foundAt : undefined;
  }

  /** Call it when every step that was admitted has been sent. */
  reset(fleet: string): void {
    this.#foundDueAt.delete(fleet);
  }

  keepOnly(fleets: ReadonlySet<string>): void {
    for (const fleet of this.#foundDueAt.keys()) if (!fleets.has(fleet)) this.reset(fleet);
  }
}
