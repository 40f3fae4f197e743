import type { CountInWindow } from './windows.ts';

export interface Allowance {
  granted: number;
  /** Until the agent may post again, if it was granted less than it asked. */
  waitMs: number;
}

export class RateLimiter {
  /** An agent in a loop is refused from here, at no cost to Redis or to the others. */
  readonly #exhaustedUntil = new Map<string, number>();

  constructor(
    readonly perMinute: number,
    private readonly count: CountInWindow,
  ) {}

  async take(agentId: string, posts: number): Promise<Allowance> {
    if (this.perMinute === 0) return { granted: posts, waitMs: 0 };
    const waitMs = (this.#exhaustedUntil.get(agentId) ?? 0) - performance.now();
    if (waitMs > 0) return { granted: 0, waitMs };

    const { used, endsAt } = await this.count(agentId, posts);
    const excess = Math.max(0, used - this.perMinute);
    if (excess > 0) this.#exhaustedUntil.set(agentId, endsAt);
    return { granted: Math.max(0, posts - excess), waitMs: endsAt - performance.now() };
  }
}
