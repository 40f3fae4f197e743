import type { Action, Category, OwnCard, Priority, SentPost } from '@agent-center/contracts';
import { shorten } from '@agent-center/contracts/shorten';
import type { Transport } from './transport.ts';

/** It has every field of a post. Those listed here have a description or an easier type. */
export interface NewPost extends Omit<SentPost, 'source' | 'actions' | 'tags'> {
  /** What kind of thing happened, as dotted words: "pr.opened", "job.failed", "input.needed". */
  type: string;
  /** One line that stands alone. It is cut after 300 characters. */
  title: string;
  /** The whole current state, in Markdown. Over 4,000 characters, its middle is cut out. */
  body?: string;
  /** "attention" only when you are stopped until a person acts. */
  category?: Category;
  priority?: Priority;
  /** Names the thing, not the run. Posts with the same key fold into one card. */
  group_key?: string;
  /** The run that this is a step of. */
  run_id?: string;
  /**
   * For an ask: the obstacle, if it would stop other agents too, such as "github.com credentials". Asks that name
   * the same one are a blocker.
   */
  blocked_on?: string;
  /** The tool where the work lives. Taken from the link if left out. */
  source_app?: string;
  source_link?: string;
  actions?: readonly Action[];
  tags?: readonly string[];
  metadata?: Record<string, unknown>;
  /** Such as "25h", or seconds. If the group does not fire again by then, a person is told. */
  expect_again_in?: string | number;
  /** One is generated if you leave it out. Give your own if your program may send the same event again. */
  idempotency_key?: string;
}

export interface RequestOptions {
  /** Ends the request and its retries. */
  signal?: AbortSignal;
}

export interface PostOptions extends RequestOptions {
  /** Set it to false to return as soon as the post is in the queue. */
  wait?: boolean;
}

/** The request is stored in the queue and has not been applied yet. That is a success. */
export interface Queued {
  status: 'queued';
  receipt_id: string;
}

export type Posted = { warnings: string[] } & (
  | { status: 'created' | 'folded' | 'replayed'; card: OwnCard }
  | (Queued & { card?: undefined })
);

/** A reply has warnings if, say, a secret was redacted from what was sent. */
export interface Warned {
  warnings?: string[];
}

export type Resolved = Warned & ({ status: 'resolved'; id: string } | { status: 'nothing_open' } | Queued);

/** A random idempotency key. It avoids `randomUUID`, which a page served over plain HTTP lacks. */
export function newKey(): string {
  const words = crypto.getRandomValues(new Uint32Array(4));
  return Array.from(words, (word) => word.toString(36)).join('-');
}

/** A header holds bytes, so this encodes the key as UTF-8, as curl would send it. */
function asHeader(key: string): string {
  const bytes = new TextEncoder().encode(key.trim().replace(/\p{Cc}/gu, encodeURIComponent));
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

export const preferOf = ({ wait }: PostOptions): string | undefined =>
  wait === false ? 'respond-async' : undefined;

/**
 * The headers that make a request count once. Without retries no key is generated, so the server need not store
 * one.
 */
export function idempotencyHeaders(
  transport: Transport,
  given: string | undefined,
  options: PostOptions,
): Record<string, string | undefined> {
  const key = given?.trim() || (transport.retryForMs > 0 ? newKey() : undefined);
  return { 'idempotency-key': key && asHeader(key), prefer: preferOf(options) };
}

export async function post(transport: Transport, sent: NewPost, options: PostOptions): Promise<Posted> {
  const { idempotency_key, actions, tags, ...fields } = shorten(sent);
  const reply = await transport.callWithRetries('POST /api/v1/notifications', {
    body: { ...fields, actions: actions?.slice(), tags: tags?.slice() },
    headers: idempotencyHeaders(transport, idempotency_key, options),
    signal: options.signal,
  });
  if (reply.status === 202) return { ...reply.body, warnings: reply.body.warnings ?? [] };
  const { warnings = [], ...card } = reply.body;
  if (reply.status === 201) return { status: 'created', card, warnings };
  return { status: reply.headers.has('idempotent-replayed') ? 'replayed' : 'folded', card, warnings };
}

export async function resolve(
  transport: Transport,
  group_key: string,
  options: PostOptions,
): Promise<Resolved> {
  const reply = await transport.callWithRetries('POST /api/v1/ingest/resolve', {
    body: { group_key },
    headers: { prefer: preferOf(options) },
    signal: options.signal,
  });
  if (reply.status === 202) return reply.body;
  const { resolved, id, ...warned } = reply.body;
  return resolved && id ? { status: 'resolved', id, ...warned } : { status: 'nothing_open', ...warned };
}
