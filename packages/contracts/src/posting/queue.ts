import { z } from 'zod';
import type { OwnCard } from '../cards/card.ts';
import { Time } from '../input/input.ts';
import { RunReport } from '../runs/report.ts';
import { FailedSpan, TracedSpan } from '../runs/traced-span.ts';
import { Post } from './post.ts';

// A new field must be optional, because queued jobs outlive an upgrade, and old and new replicas share a
// queue.

/**
 * When an event happened at an outside source, such as a webhook's sender. The worker uses it to ignore
 * events that are repeated or arrive out of order.
 */
export const EventTime = z.object({
  /** The time that the source gave, which may differ from ours. */
  at: Time,
  /** Distinguishes events that have the same time. */
  id: z.string(),
  /** True if the source repeats this event for as long as the condition lasts, as Alertmanager does. */
  ongoing: z.boolean().optional(),
});
export type EventTime = z.infer<typeof EventTime>;

const envelope = {
  /** A UUIDv7, and the id of the message's receipt. */
  id: z.uuid(),
  agent_id: z.uuid(),
  at: Time,
  request_id: z.string().optional(),
  /** Whether the sender waits for the whole card or only for its id. It is unset if nobody waits. */
  reply: z.enum(['card', 'id']).optional(),
  idempotency_key: z.string().optional(),
  // The event time. The field keeps this name because queued jobs store it.
  stamp: EventTime.optional(),
  /** An operator has queued it again, after it was set aside. */
  replay: z.boolean().optional(),
};

export const Fire = z.object({
  kind: z.literal('fire'),
  ...envelope,
  post: Post,
  span: FailedSpan.optional(),
});
export type Fire = z.infer<typeof Fire>;

export const Resolve = z.object({ kind: z.literal('resolve'), ...envelope, group_key: z.string() });
export type Resolve = z.infer<typeof Resolve>;

export const RunMessage = z.object({ kind: z.literal('run'), ...envelope, report: RunReport });
export type RunMessage = z.infer<typeof RunMessage>;

/** Some of one trace's spans, from which a worker adds up its runs' tokens. */
export const SpansMessage = z.object({
  kind: z.literal('spans'),
  ...envelope,
  trace_id: z.string(),
  spans: z.array(TracedSpan),
});
export type SpansMessage = z.infer<typeof SpansMessage>;

export const Message = z.discriminatedUnion('kind', [Fire, Resolve, RunMessage, SpansMessage]);
export type Message = z.infer<typeof Message>;

/** A fire or a resolve from an outside source, before it is given a message's id, agent and time. */
export type Report = Pick<Message, 'idempotency_key' | 'stamp'> &
  (Pick<Fire, 'kind' | 'post'> | Pick<Resolve, 'kind' | 'group_key'>);

/** The weight of even the shortest message, which accounts for the fixed cost of applying it. */
export const BASE_WEIGHT = 1024;

/** About 50 ordinary posts. A job is the least that a worker applies, so this bounds how long another fleet waits. */
export const MAX_JOB_WEIGHT = 64 * BASE_WEIGHT;

const SPAN_WEIGHT = 128;
export const MAX_SPANS_IN_MESSAGE = (MAX_JOB_WEIGHT - BASE_WEIGHT) / SPAN_WEIGHT;

/** Estimates a message's size in bytes. Jobs and transactions are limited by their total weight. */
export function weightOf(message: Message): number {
  if (message.kind === 'spans') return BASE_WEIGHT + message.spans.length * SPAN_WEIGHT;
  if (message.kind !== 'fire') return BASE_WEIGHT;
  const { body, actions, metadata } = message.post;
  return BASE_WEIGHT + body.length + (actions || metadata ? JSON.stringify([actions, metadata]).length : 0);
}

/**
 * The payload of one job. Its messages are parsed one by one later, so that a bad one does not fail the rest.
 */
export const JobData = z.object({
  reply_to: z.string().optional(),
  /** The sum of its messages' weights. */
  weight: z.number().optional(),
  /** A lane whose older jobs must be applied first, because one of this job's agents has just left it. */
  after: z.string().optional(),
  messages: z.array(z.unknown()),
});
export type JobData = z.infer<typeof JobData>;

export const RESULTS = [
  'created',
  'folded',
  'replayed',
  'key_reused',
  'resolved',
  'nothing_open',
  'outdated',
  'reported',
] as const;
export type Result = (typeof RESULTS)[number] | 'discarded';

/** What the worker tells the ingest process that waits for a message. */
export interface Outcome {
  id: string;
  result: Result | 'set_aside';
  card_id?: string;
  card?: OwnCard;
  /** The id of the run that a report was about. */
  run?: string;
}

export const KEY_REUSED =
  'This idempotency key was already used for another group. Send a new key for each new event, and reuse one only to retry.';

export const Queued = z.object({ receipt_id: z.string(), status: z.literal('queued') });
export type Queued = z.infer<typeof Queued>;

export const Receipt = z.object({
  receipt_id: z.string(),
  status: z
    .enum(['queued', 'applied', 'rejected'])
    .describe('An expired or unknown receipt also reads "queued"'),
  id: z.string().optional().describe('The card, once applied'),
  reason: z.string().optional().describe('Why it was rejected'),
});
export type Receipt = z.infer<typeof Receipt>;

export const SetAside = z.object({
  id: z.string(),
  agent_id: z.string().nullable(),
  set_aside_at: Time,
  reason: z.string(),
  message: z.string().describe('The message as it was queued, in JSON'),
});
export type SetAside = z.infer<typeof SetAside>;

export const Backlog = z.object({
  jobs: z.int().describe('Jobs in the queue. One job holds up to about 50 posts of one fleet'),
  oldest_seconds: z.number().describe('How long the oldest job has waited'),
});
export type Backlog = z.infer<typeof Backlog>;

export const QueueStatus = Backlog.extend({
  workers: z.int().describe('Workers connected to the queue'),
  set_aside: z.int(),
  signals: Backlog.describe('Signals have a queue of their own'),
});
export type QueueStatus = z.infer<typeof QueueStatus>;
