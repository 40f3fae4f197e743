import { MAX_JOB_WEIGHT, type Message, weightOf } from '@agent-center/contracts';

export interface SpanCharge {
  posts: number;
  /** Call this once the request has been taken. */
  settle: () => void;
}

/**
 * The ids of spans take room in the queue and on disk, so each job's worth of them counts as one post. What is left
 * over carries to the agent's next request, since an exporter may send one span at a time.
 */
export class SpanCharges {
  readonly #unpaidWeight = new Map<string, number>();

  of(agentId: string, messages: readonly Message[]): SpanCharge {
    const unpaid = (): number => this.#unpaidWeight.get(agentId) ?? 0;
    const weight = messages.reduce((sum, one) => sum + (one.kind === 'spans' ? weightOf(one) : 0), 0);
    const posts = Math.max(0, Math.floor((unpaid() + weight) / MAX_JOB_WEIGHT));
    return {
      posts,
      settle: () => void this.#unpaidWeight.set(agentId, unpaid() + weight - posts * MAX_JOB_WEIGHT),
    };
  }
}
