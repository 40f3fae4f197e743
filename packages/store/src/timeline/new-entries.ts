import type { Database } from '../database.ts';
import { type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';

/**
 * Which of Postgres's transactions had ended at some moment. Entries' ids become visible out of order, so a reader
 * that went by those could skip one, and a counter would make every ping wait for the feed's lock.
 */
export interface Snapshot {
  /** @neverNull Every snapshot has one. This transaction and the later ones had not ended. */
  next: number;
  /** @neverNull It may be empty. Nor had these. */
  running: number[];
}

export interface NewEntries {
  /** @neverNull An entry's fleets are all named. */
  fleet: string;
  /** The cause of a blocker that has a new note. Null for any other entries. */
  noted: string | null;
}

/** Where entries that changed no card have been committed since a snapshot. Without one, it finds none. */
export async function readNewEntries(
  db: Database,
  since: Snapshot | undefined,
): Promise<{ found: NewEntries[]; snapshot: Snapshot | undefined }> {
  const next = sql`pg_snapshot_xmax(pg_current_snapshot())::text::bigint`;
  const current: Rows<Snapshot> = sql`
    SELECT ${next} AS next, ARRAY(SELECT pg_snapshot_xip(pg_current_snapshot())::text::bigint) AS running`;
  // The upper bound leaves out the rows of a dump, whose ids are another server's.
  const committed: Rows<NewEntries> = sql`
    SELECT DISTINCT fleet, CASE WHEN kind = 'note' THEN cause END AS noted FROM timeline_entries, unnest(fleets) fleet
    WHERE transaction_id >= ${since?.next ?? Number.MAX_SAFE_INTEGER}::bigint AND transaction_id < (SELECT ${next})
      OR transaction_id = ANY(${arrayText(since?.running ?? [])}::bigint[])`;
  const [[snapshot], found] = await select(db, current, committed);
  return { found, snapshot };
}
