import { type AgentIdentity, newMessageId } from '@agent-center/contracts';
import { openCardsFor } from '../feed/card-queries.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import type { PostGroups } from '../feed/groups.ts';
import { insertOccurrences, type NewOccurrence } from '../receipts/receipts.ts';
import { type Rows, sql } from '../sql.ts';
import { arrayText, insertInto } from '../table.ts';

/** How many of an old card's occurrences have been imported, and into which card. */
export interface ImportProgress {
  id: string;
  card_id: string;
  occurrences: number;
  /** That card's version as the import left it. */
  version: number;
}

export interface ImportContext {
  agents: AgentIdentity[];
  progress: ImportProgress[];
}

export interface ImportedOccurrence extends NewOccurrence {
  agent_id: string;
  /** Set if a retry of this fire could still come. */
  idempotency_key?: string | null;
}

export interface ImportRecords {
  progress: ImportProgress[];
  occurrences: ImportedOccurrence[];
}

/** Loads into the draft every card that these old ones can touch. */
export async function loadImport(
  feed: FeedChange,
  old: readonly (PostGroups & { id: string })[],
): Promise<ImportContext> {
  const owners: Rows<AgentIdentity> = sql`
    SELECT id, name, slug, fleet FROM agents WHERE id = ANY(${arrayText(old.map(({ agent_id }) => agent_id))}::uuid[])`;
  const earlier: Rows<ImportProgress> = sql`
    SELECT id, card_id::text, occurrences, version FROM imported_cards
    WHERE id = ANY(${arrayText(old.map(({ id }) => id))}::uuid[])`;
  const [agents, progress, open] = await feed.read(owners, earlier, openCardsFor(old));
  feed.draft.load(open);
  if (progress.length > 0) await feed.loadCards(progress.map(({ card_id }) => card_id));
  return { agents, progress };
}

export function recordImport(feed: FeedChange, { progress, occurrences }: ImportRecords): void {
  const ledger = insertInto('imported_cards', progress, {
    id: 'uuid',
    card_id: 'bigint',
    occurrences: 'bigint',
    version: 'bigint',
  });
  const keyed = occurrences.filter(({ idempotency_key }) => idempotency_key);
  const receipts = insertInto('receipts', keyed, {
    id: ['uuid', ({ seen_at }) => newMessageId(Date.parse(seen_at))],
    agent_id: 'uuid',
    idempotency_key: 'text',
    result: ['text', ({ number }) => (number === 1 ? 'created' : 'folded')],
    card_id: 'bigint',
    applied_at: ['timestamp', ({ seen_at }) => seen_at],
  });
  feed.writes.push(
    sql`${ledger} ON CONFLICT (id) DO UPDATE
      SET card_id = excluded.card_id, occurrences = excluded.occurrences, version = excluded.version`,
    sql`${receipts} ON CONFLICT DO NOTHING`,
    insertOccurrences(occurrences),
  );
}
