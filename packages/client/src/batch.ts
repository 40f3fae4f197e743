import type { BatchResult, MAX_BATCH_POSTS } from '@agent-center/contracts';
import { shorten } from '@agent-center/contracts/shorten';
import { ProblemError } from './errors.ts';
import { newKey, type NewPost, type PostOptions, preferOf } from './posting.ts';
import { retryAfterMs } from './retry.ts';
import { pause } from './timing.ts';
import type { Transport } from './transport.ts';

const MAX_POSTS: typeof MAX_BATCH_POSTS = 500;
/** Just under the server's limit of 1 MiB for a request, which is also nginx's default. */
const MAX_BYTES = 1_000_000;

/** A batch stopped part of the way. Its `cause` says why. */
export class BatchError extends Error {
  override readonly name = 'BatchError';

  constructor(
    /** The results of the first posts, which were sent. */
    readonly results: BatchResult[],
    /** The remaining posts, with their idempotency keys. Send these again, and none counts twice. */
    readonly unsent: NewPost[],
    cause: unknown,
  ) {
    super(`The batch stopped with ${unsent.length} unsent: ${(cause as Error).message}`, { cause });
  }
}

/** As many posts from `start` on as fit in one request, and at least one. */
function chunkAt(posts: NewPost[], start: number): NewPost[] {
  const encoder = new TextEncoder();
  const chunk: NewPost[] = [];
  let bytes = 0;
  for (const post of posts.slice(start, start + MAX_POSTS)) {
    bytes += encoder.encode(JSON.stringify(post)).length + 1;
    if (bytes > MAX_BYTES && chunk.length > 0) break;
    chunk.push(post);
  }
  return chunk;
}

/** Returns the results of the posts that were within the agent's rate limit, and how long the others must wait. */
async function sendChunk(
  transport: Transport,
  items: NewPost[],
  options: PostOptions,
): Promise<{ results: BatchResult[]; waitMs: number }> {
  try {
    const { body, headers } = await transport.callWithRetries('POST /api/v1/ingest/notifications', {
      body: { items },
      headers: { prefer: preferOf(options) },
      signal: options.signal,
    });
    const refused = body.results.findIndex(({ status }) => status === 429);
    if (refused < 0) return { results: body.results, waitMs: 0 };
    return { results: body.results.slice(0, refused), waitMs: retryAfterMs(headers) };
  } catch (error) {
    // A single post that is too large gets a failed result, and the batch goes on.
    if (!(error instanceof ProblemError) || error.status !== 413 || items.length > 1) throw error;
    return { results: [{ status: 413, errors: [{ loc: 'item', msg: error.message }] }], waitMs: 0 };
  }
}

export async function postBatch(
  transport: Transport,
  posts: Iterable<NewPost>,
  options: PostOptions,
): Promise<BatchResult[]> {
  const keyed = Array.from(posts, (post) => ({
    ...shorten(post),
    idempotency_key: post.idempotency_key?.trim() || newKey(),
  }));
  const done: BatchResult[] = [];
  try {
    while (done.length < keyed.length) {
      const { results, waitMs } = await sendChunk(transport, chunkAt(keyed, done.length), options);
      done.push(...results);
      // A wait longer than `retryForMs` is skipped. The next request is then refused, which ends the batch with
      // that cause.
      if (waitMs > 0 && waitMs < transport.retryForMs) await pause(waitMs, options.signal);
    }
    return done;
  } catch (error) {
    throw new BatchError(done, keyed.slice(done.length), error);
  }
}
