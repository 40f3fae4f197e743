import type { CountInWindow } from './windows.ts';

export interface Allowance {
  granted: number;
  /** Until the agent may post again, if it was granted less than it asked. */
  waitMs: number;
}

/** What this replica has counted for an agent and not yet spent. */
interface Reserve {
  posts: number;
  /** On the `performance.now()` clock. */
  endsAt: number;
  /** Nothing more is to be had before then. */
  exhausted: boolean;
}

/** At most this share of an agent's rate can lie unused on one replica. */
const RESERVE_SHARE = 0.01;

/**
 * Counts a little ahead, so that most posts wait for no shared counter. An agent in a loop is refused
 * from here, at no cost to Redis or to the others.
 */
export class RateLimiter {
  readonly #reserves = new Map<string, Reserve>();
  /** One at a time for each agent, or a burst would count ahead once for every request in it. */
  readonly #refills = new Map<string, Promise<void>>();

  constructor(
    readonly perMinute: number,
    private readonly count: CountInWindow,
  ) {}

  async take(agentId: string, posts: number): Promise<Allowance> {
    if (this.perMinute === 0) return { granted: posts, waitMs: 0 };
    for (;;) {
      const reserve = this.#reserveOf(agentId);
      if (reserve.posts >= posts || reserve.exhausted) {
        const granted = Math.min(posts, reserve.posts);
        reserve.posts -= granted;
        return { granted, waitMs: reserve.endsAt - performance.now() };
      }
      const refill =
        this.#refills.get(agentId) ??
        this.#refill(agentId, posts - reserve.posts).finally(() => this.#refills.delete(agentId));
      this.#refills.set(agentId, refill);
      await refill;
    }
  }

  /** Retrying through an outage of ours must not use up an agent's rate. */
  giveBack(agentId: string, posts: number): void {
    this.#reserveOf(agentId).posts += posts;
  }

  #reserveOf(agentId: string): Reserve {
    const reserve = this.#reserves.get(agentId);
    return reserve && reserve.endsAt > performance.now()
      ? reserve
      : { posts: 0, endsAt: 0, exhausted: false };
  }

  async #refill(agentId: string, needed: number): Promise<void> {
    const asked = Math.max(needed, Math.floor(this.perMinute * RESERVE_SHARE));
    const { used, endsAt } = await this.count(agentId, asked);
    const granted = Math.max(0, asked - Math.max(0, used - this.perMinute));
    this.#reserves.set(agentId, {
      posts: this.#reserveOf(agentId).posts + granted,
      endsAt,
      exhausted: used >= this.perMinute,
    });
  }
}
