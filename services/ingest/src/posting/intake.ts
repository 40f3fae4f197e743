import type { AgentIdentity, Message, Outcome } from '@agent-center/contracts';
import { Problem, retryAfter, unavailable } from '@agent-center/runtime';
import { Counter, type Registry } from 'prom-client';
import type { PostLimits } from '../rate-limit/post-limits.ts';
import type { Refusal, ReportRefusal } from '../rate-limit/throttle-reporter.ts';
import { ShareIsFull } from './backlog-limit.ts';
import type { Producer } from './producer.ts';

export interface Accepted {
  /** The outcomes of the first messages, as many as the rate limit allowed. One still queued has `undefined`. */
  outcomes: (Outcome | undefined)[];
  /** Why the rest were refused, if any were. */
  refusal?: Problem;
}

/**
 * Applies the rate limits to one request's messages and queues those within them. It throws if it can queue none.
 * With `whole`, all of them are queued if even one is within the limit. That suits a webhook, whose sender
 * cannot retry a part of its request. The rest then count against the next minutes.
 * Messages of spans come only with `whole`, and together count as `postsForSpans`.
 */
export type Intake = (
  agent: AgentIdentity,
  messages: Message[],
  options?: { whole: boolean; postsForSpans?: number },
) => Promise<Accepted>;

/** Requests with nothing but reports of runs are counted apart, so that heartbeats cannot crowd out an ask. */
type Counted = 'posts' | 'reports';

const countedAs = (messages: Message[]): Counted =>
  messages.some(({ kind }) => kind === 'fire' || kind === 'resolve') ? 'posts' : 'reports';

const ADVICE: Record<Counted, string> = {
  posts: 'post outcomes rather than steps',
  reports: 'send heartbeats and details less often, or give busy senders tokens of their own',
};

function rateLimited({ scope, subject, perMinute, waitMs }: Refusal, counted: Counted): Problem {
  const rate = `${perMinute} ${perMinute === 1 ? counted.slice(0, -1) : counted} a minute`;
  const detail =
    scope === 'agent'
      ? `An agent may send ${rate}. Wait for Retry-After seconds, and ${ADVICE[counted]}.`
      : `The agents of the fleet "${subject}" may together send ${rate}. Wait for Retry-After seconds, or ask an admin to raise the fleet's limit.`;
  return new Problem('rate-limited', detail, { headers: retryAfter(waitMs) });
}

export function createIntake(
  limits: Record<Counted, PostLimits>,
  producer: Producer<Message, Outcome>,
  metrics: Registry,
  onOutage: (onlyFleet?: string) => void,
  reportRefusal: ReportRefusal,
): Intake {
  const accepted = new Counter({
    name: 'agent_center_messages_accepted_total',
    help: 'Fires, resolves, reports of runs and messages of spans that the queue took',
    registers: [metrics],
  });

  function refuse(agent: AgentIdentity, refusal: Refusal, counted: Counted): Problem {
    reportRefusal(agent.id, { ...refusal, unit: counted });
    // An agent that is refused for what others sent must not be taken for silent.
    if (refusal.scope === 'fleet') onOutage(agent.fleet);
    return rateLimited(refusal, counted);
  }

  return async (agent, messages, options) => {
    try {
      const { whole, postsForSpans = 0 } = options ?? {};
      const posts = messages.filter(({ kind }) => kind !== 'spans').length;
      const counted = countedAs(messages);
      const admission = await limits[counted].admit(agent, posts + postsForSpans, whole);
      const { taken, refund, overdraw } = admission;
      const refusal = admission.refusal && refuse(agent, admission.refusal, counted);
      if (refusal && taken === 0) throw refusal;
      const within = refusal ? messages.slice(0, taken) : messages;
      const outcomes = await producer.send(within, agent).catch((error: unknown) => {
        refund();
        throw error;
      });
      accepted.inc(within.length);
      // The messages are queued, so a failure here must not refuse them.
      if (overdraw) await overdraw().catch(() => onOutage());
      return { outcomes, refusal };
    } catch (error) {
      if (!(error instanceof Problem && error.code === 'rate-limited'))
        onOutage(error instanceof ShareIsFull ? agent.fleet : undefined);
      if (error instanceof Problem) throw error;
      throw unavailable(
        'The queue cannot take posts now. Retry after Retry-After seconds, with the same idempotency key.',
        error,
      );
    }
  };
}
