import { z } from 'zod';
import { OwnCard } from '../cards/card.ts';
import { GrantedAgent } from '../access/credentials.ts';
import { fields, Key } from '../input/input.ts';
import { IdempotencyKey, MAX_BATCH_BYTES, MAX_BATCH_POSTS, SentPost } from '../posting/post.ts';
import { FieldError } from '../input/check.ts';
import { Queued } from '../posting/queue.ts';
import { SentRunReport } from '../runs/report.ts';
import { route } from './route.ts';

export const warnings = z
  .array(z.string())
  .optional()
  .describe('Fields that were ignored, and secrets that were redacted');
export const prefer = z
  .string()
  .optional()
  .describe('"respond-async" answers 202 as soon as the queue holds it');
/**
 * Node decodes headers as Latin-1. Decoding again as UTF-8 makes a key equal to the same key in a JSON body.
 */
export const IdempotencyHeader = z
  .string()
  .overwrite((bytes) =>
    /^[ -~]*$/.test(bytes)
      ? bytes
      : new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))),
  )
  .max(200)
  .optional()
  .describe(IdempotencyKey.description ?? '');
const PostedCard = OwnCard.extend({ warnings });

export const queued = {
  description: 'Safe in the queue, and not applied yet. Location is its receipt',
  schema: Queued.extend({ warnings }),
};

export const refusals = {
  429: "Over the agent's rate. Wait for Retry-After",
  503: 'The queue cannot take it. Retry with the same idempotency key after Retry-After',
};

export const BatchResult = z.object({
  status: z.int().describe('As the post would have been answered alone'),
  id: z.string().optional(),
  receipt_id: z.string().optional(),
  errors: z.array(FieldError).optional(),
  warnings,
});
export type BatchResult = z.infer<typeof BatchResult>;

export const ingestRoutes = {
  post: route({
    method: 'POST',
    path: '/api/v1/notifications',
    access: 'agent',
    summary: 'Post to the feed',
    headers: { 'idempotency-key': IdempotencyHeader, prefer },
    body: SentPost,
    responses: {
      200: {
        description: 'Folded into an open card, or a replay (Idempotent-Replayed: true)',
        schema: PostedCard,
      },
      201: { description: 'A new card', schema: PostedCard },
      202: queued,
    },
    problems: refusals,
  }),
  postBatch: route({
    method: 'POST',
    path: '/api/v1/ingest/notifications',
    access: 'agent',
    summary: 'Post many at once',
    description: 'Each item is a post, with an optional idempotency_key. A bad item fails alone.',
    headers: { prefer },
    body: z.object({ items: z.array(z.unknown()).max(MAX_BATCH_POSTS) }),
    maxBodyBytes: MAX_BATCH_BYTES,
    responses: {
      200: {
        description: 'One result for each item, in order',
        schema: z.object({ results: z.array(BatchResult) }),
      },
    },
    problems: refusals,
  }),
  resolve: route({
    method: 'POST',
    path: '/api/v1/ingest/resolve',
    access: 'agent',
    summary: 'Archive your open card in a group',
    headers: { prefer },
    body: fields({ group_key: Key }),
    responses: {
      200: {
        description: 'Done. Nothing open is no error',
        schema: z.object({ resolved: z.boolean(), id: z.string().optional(), warnings }),
      },
      202: queued,
    },
    problems: refusals,
  }),
  reportRun: route({
    method: 'POST',
    path: '/api/v1/ingest/runs',
    access: 'agent',
    summary: "Report a run's name, link or state",
    description: 'A field that is left out keeps its value. With only run_id, it says that the run is alive.',
    headers: { 'idempotency-key': IdempotencyHeader, prefer },
    body: SentRunReport,
    responses: {
      200: { description: 'The run', schema: z.object({ id: z.string(), run_id: z.string(), warnings }) },
      202: queued,
    },
    problems: refusals,
  }),
  checkToken: route({
    method: 'GET',
    path: '/api/v1/ingest/me',
    access: 'agent',
    summary: 'Check an agent token, even while the API or Postgres is down',
    responses: { 200: { description: 'The agent', schema: GrantedAgent } },
  }),
};
