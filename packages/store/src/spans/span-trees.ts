import type { FailedSpan, TracedSpan } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { deleteRows, ROW_CHUNK } from '../retention/chunks.ts';
import { type Rows, sql } from '../sql.ts';
import { insertInto, table } from '../table.ts';

const HOUR_MS = 3_600_000;

/** The ids and numbers of a trace's spans, and which of its failed spans have raised a card. */
export interface StoredSpanTree {
  spans: TracedSpan[];
  failures: Omit<FailedSpan, 'trace_id'>[];
}

export interface TraceKey {
  agent_id: string;
  trace_id: string;
}

export interface SpanTreeRow extends TraceKey {
  tree: StoredSpanTree;
}

export async function loadSpanTrees(feed: FeedChange, traces: readonly TraceKey[]): Promise<SpanTreeRow[]> {
  const trees: Rows<SpanTreeRow> = sql`
    SELECT found.* FROM ${table(traces, { agent_id: 'uuid', trace_id: 'text' })} wanted, LATERAL (
      SELECT agent_id, trace_id, tree FROM span_trees
      WHERE agent_id = wanted.agent_id AND trace_id = wanted.trace_id LIMIT 1
    ) found`;
  const [found] = await feed.read(trees);
  return found;
}

/** Once its root has ended, a trace waits only for stragglers. Until then, an agent may be in a long step. */
function expiryOf({ spans }: StoredSpanTree, now: Date): string {
  const hasEnded = spans.some(({ parent }) => parent === undefined);
  return new Date(now.getTime() + (hasEnded ? 1 : 24) * HOUR_MS).toISOString();
}

export function recordSpanTrees(feed: FeedChange, trees: readonly SpanTreeRow[], now: Date): void {
  const insert = insertInto('span_trees', trees, {
    agent_id: 'uuid',
    trace_id: 'text',
    tree: ['json', ({ tree }) => JSON.stringify(tree)],
    expires_at: ['timestamp', ({ tree }) => expiryOf(tree, now)],
  });
  feed.writes.push(sql`
    ${insert} ON CONFLICT (agent_id, trace_id) DO UPDATE SET tree = excluded.tree, expires_at = excluded.expires_at`);
}

/** Deletes one chunk, and returns whether more remain. */
export async function deleteExpiredSpanTrees(db: Database, now: Date): Promise<boolean> {
  const expired = sql`expires_at < ${now.toISOString()}::timestamp`;
  const { count } = await deleteRows(db, 'span_trees', 'expires_at', expired);
  return count === ROW_CHUNK;
}
