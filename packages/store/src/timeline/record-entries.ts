import type { TimelineEvent } from '@agent-center/contracts';
import { sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { detailOf, THIS_TRANSACTION } from './entry-rows.ts';

/**
 * What an entry is about. One about a blocker also shows on its asks. Only the readers of its `fleets` see it,
 * so name just those that may know of it.
 */
export type EntrySubject = { card_id: string } | { cause: string; fleets: readonly string[] };

export type NewEntry = EntrySubject & { event: TimelineEvent; at: string; by?: string | null };

/**
 * One statement that records entries, in any transaction or in `feed.writes`. It takes no lock, and skips a card
 * that has been pruned. Streams learn of the entries by their transaction's id, so no card need change.
 *
 * It is for what leaves no mark on a card, such as a ping. `changeFeed` records the rest by itself.
 */
export function recordEntries(entries: readonly NewEntry[]): Sql {
  const sent = table(entries, {
    at: 'timestamp',
    card_id: 'bigint',
    cause: 'text',
    fleets: ['text[]', (entry) => ('fleets' in entry ? arrayText(entry.fleets) : null)],
    kind: ['text', ({ event }) => event.kind],
    by: 'text',
    detail: ['jsonb', ({ event }) => detailOf(event)],
  });
  return sql`
    INSERT INTO timeline_entries (at, card_id, fires, cause, cards, fleets, kind, by, detail, transaction_id)
    SELECT e.at, e.card_id, c.occurrences, coalesce(e.cause, c.cause), CASE WHEN c.cause IS NOT NULL THEN 1 END,
      coalesce(e.fleets, ARRAY[c.fleet]), e.kind, e.by, e.detail, ${THIS_TRANSACTION}
    FROM ${sent} e LEFT JOIN LATERAL (SELECT fleet, occurrences, cause FROM cards WHERE id = e.card_id LIMIT 1) c ON true
    WHERE e.cause IS NOT NULL OR c.fleet IS NOT NULL`;
}
