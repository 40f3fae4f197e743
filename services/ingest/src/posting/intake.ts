import type { Message, Outcome } from '@agent-center/contracts';
import { Problem, retryAfter, unavailable } from '@agent-center/runtime';
import { Counter, type Registry } from 'prom-client';
import type { RateLimiter } from '../rate-limit/rate-limiter.ts';
import type { Outbox } from './outbox.ts';

export interface Accepted {
  /** One for each of the messages that were within the rate, which are the first ones. Undefined while queued. */
  outcomes: (Outcome | undefined)[];
  /** Why the rest were refused, if any were. */
  refusal?: Problem;
}

/**
 * Takes one request's messages, or throws if it can take none. With `whole` it takes all of them while any of the
 * rate is left, for a sender that can only send all of them again.
 */
export type Intake = (
  agentId: string,
  messages: Message[],
  options?: { whole: boolean },
) => Promise<Accepted>;

export function createIntake(
  limiter: RateLimiter,
  outbox: Outbox<Message, Outcome>,
  metrics: Registry,
  onOutage: () => void,
): Intake {
  const accepted = new Counter({
    name: 'agent_center_messages_accepted_total',
    help: 'Fires and resolves that the queue took',
    registers: [metrics],
  });

  function overRate(waitMs: number): Problem {
    const detail = `An agent may send ${limiter.perMinute} posts a minute. Wait for Retry-After seconds, and post outcomes rather than steps.`;
    return new Problem('rate-limited', detail, { headers: retryAfter(waitMs) });
  }

  return async (agentId, messages, options) => {
    try {
      const { granted, waitMs } = await limiter.take(agentId, messages.length);
      const taken = options?.whole && granted > 0 ? messages.length : granted;
      const refusal = taken < messages.length ? overRate(waitMs) : undefined;
      if (refusal && taken === 0) throw refusal;
      const outcomes = await outbox.send(messages.slice(0, taken)).catch((error: unknown) => {
        limiter.giveBack(agentId, granted);
        throw error;
      });
      accepted.inc(taken);
      return { outcomes, refusal };
    } catch (error) {
      if (!(error instanceof Problem && error.code === 'rate-limited')) onOutage();
      if (error instanceof Problem) throw error;
      throw unavailable(
        'The queue cannot take posts now. Retry after Retry-After seconds, with the same idempotency key.',
        error,
      );
    }
  };
}
