import { causesTable } from '../blockers/blocker-queries.ts';
import type { Database } from '../database.ts';
import { type Grant, granted } from '../grant.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { inSnapshot } from '../time-limit.ts';
import {
  ENTRY_COLUMNS,
  type EntryRow,
  isVisibleTo,
  pageOfEntries,
  type TimelinePage,
  type TimelineQuery,
} from './entry-rows.ts';
import { groupAlike, toBlockerEntry } from './fold.ts';

/** A page folds no more rows than this, and is short if they make too few entries. */
const ROWS_PER_PAGE = 1000;

/**
 * Each `source` of the blocker `wanted.cause`: that cause, and those that were merged into it in some `fleets`.
 * Its entries lie after `ended_at`, when the last blocker with that cause ended. Those about single asks also lie
 * from `began_at`, which leaves out the asks that had the cause alone on earlier days.
 */
function sourcesOf(grant: Grant): Sql {
  return sql`LATERAL (
    SELECT s.cause, s.fleets, ended.at AS ended_at, CASE WHEN starts_with(s.cause, 'merged.') THEN ended.at ELSE coalesce((
      SELECT e.at FROM timeline_entries e
      WHERE e.cause = s.cause AND e.kind = 'joined' AND e.at > ended.at AND e.at < oldest.at AND ${isVisibleTo(grant)}
      ORDER BY e.at LIMIT 1), oldest.at) END AS began_at
    FROM (
      SELECT wanted.cause, NULL::text[] AS fleets
      UNION ALL
      SELECT cause, array_agg(fleet::text COLLATE "default") FROM merges
      WHERE merged_into = wanted.cause AND cause <> wanted.cause AND ${granted(grant, 'fleet')} GROUP BY cause
    ) s, (
      SELECT min((SELECT min(waiting_since) FROM waiting_asks WHERE cause = p.cause AND fleet = p.fleet)) AS at
      FROM blocker_parts p WHERE p.cause = wanted.cause AND ${granted(grant, 'p.fleet')}
    ) oldest, LATERAL (SELECT coalesce(max(at), '-infinity') AS at FROM blocker_ends WHERE cause = s.cause) ended
    OFFSET 0
  ) source`;
}

/** A condition on the entry `e`. */
function isOfSource(grant: Grant): Sql {
  return sql`e.cause = source.cause AND e.at > source.ended_at AND (e.cards IS NULL OR e.at >= source.began_at)
    AND ${isVisibleTo(grant)} AND (source.fleets IS NULL OR e.fleets && source.fleets)`;
}

/** How many notes each blocker's timeline has for this reader. */
export function noteCountsOf(
  causes: readonly string[],
  grant: Grant,
): Rows<{ /** @neverNull It is one of the given causes. */ cause: string; notes: number }> {
  return sql`
    SELECT wanted.cause, count(*)::int AS notes FROM ${causesTable(causes)}, ${sourcesOf(grant)},
      LATERAL (SELECT FROM timeline_entries e WHERE e.kind = 'note' AND ${isOfSource(grant)} OFFSET 0) e
    GROUP BY wanted.cause`;
}

function rowsOf(cause: string, grant: Grant, page: TimelineQuery): Rows<EntryRow> {
  return sql`
    SELECT ${ENTRY_COLUMNS} FROM ${causesTable([cause])}, ${sourcesOf(grant)},
      LATERAL (SELECT * FROM timeline_entries e WHERE ${isOfSource(grant)} AND ${pageOfEntries(page)}) e
    WHERE ${pageOfEntries(page)}`;
}

/** What happened to a blocker and its asks in the reader's fleets. What was done to many asks at once is one entry. */
export async function readBlockerTimeline(
  db: Database,
  grant: Grant,
  cause: string,
  page: TimelineQuery,
): Promise<TimelinePage> {
  const { order, limit } = page;
  const query = rowsOf(cause, grant, { ...page, limit: ROWS_PER_PAGE + 1 });
  const [rows] = await inSnapshot(db, (tx) => select(tx, query));
  const groups = groupAlike(rows.slice(0, ROWS_PER_PAGE)).slice(0, limit);
  const last = groups.at(-1)?.at(-1);
  return {
    items: groups.map((group) => toBlockerEntry(group, order)),
    next: last && last !== rows.at(-1) ? { at: last.at, id: last.id } : undefined,
  };
}
