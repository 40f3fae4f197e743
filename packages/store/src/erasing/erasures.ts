import { type Erasure, firstMessageId } from '@agent-center/contracts';
import { audited, type AuditedChange } from '../audit.ts';
import type { Database } from '../database.ts';
import { cardsWithAgents } from '../feed/card-columns.ts';
import { type Grant, granted } from '../grant.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { scopes } from './erase-rows.ts';
import type { StoredFindings } from './findings.ts';

// The text is only in the memory of the process that erases it, so no other can take over. That process touches
// the row as it works, and a row that is left untouched reads as interrupted.

const INTERRUPTED_AFTER_SECONDS = 15;
const MAX_LISTED = 50;
const DAY_MS = 86_400_000;
const KEPT_DAYS = { preview: 1, erasure: 90 };

const NOW = sql`(now() AT TIME ZONE 'UTC')`;

export type ErasureProgress = StoredFindings & Pick<Erasure, 'pass' | 'percent' | 'waiting_for_workers'>;

export type NewErasure = Pick<Erasure, 'id' | 'by' | 'fleets' | 'preview'>;

function entryOf(erasure: NewErasure, stage: 'start' | 'finish', detail = {}): AuditedChange | undefined {
  const { id, by, fleets, preview } = erasure;
  return preview
    ? undefined
    : { by, action: `erase.${stage}`, target: id, fleets, detail: { fleets, ...detail } };
}

export async function addErasure(
  db: Database,
  erasure: NewErasure,
  progress: ErasureProgress,
): Promise<void> {
  const { id, by, fleets, preview } = erasure;
  const isOlder = (days: number): Sql => sql`id < ${firstMessageId(Date.now() - days * DAY_MS)}::uuid`;
  await audited(
    db,
    (tx) => tx.$executeRaw`
      WITH pruned AS (DELETE FROM erasures WHERE ${isOlder(KEPT_DAYS.preview)} AND (preview OR ${isOlder(KEPT_DAYS.erasure)}))
      INSERT INTO erasures (id, by, fleets, preview, status, progress, started_at, touched_at)
      VALUES (${id}::uuid, ${by}, ${fleets ?? []}::text[], ${preview}, 'running', ${JSON.stringify(progress)}::json, ${NOW}, ${NOW})`,
    () => entryOf(erasure, 'start'),
  );
}

/** Once an erasure has ended, a save that was still under way changes nothing. */
export async function saveErasure(
  db: Database,
  erasure: NewErasure,
  status: Erasure['status'],
  progress: ErasureProgress,
): Promise<void> {
  const detail = { found: progress.found, destinations: progress.destinations.length };
  await audited(
    db,
    (tx) => tx.$executeRaw`
      UPDATE erasures SET status = ${status}, progress = ${JSON.stringify(progress)}::json, touched_at = ${NOW}
      WHERE id = ${erasure.id}::uuid AND status = 'running'`,
    () => (status === 'finished' ? entryOf(erasure, 'finish', detail) : undefined),
  );
}

interface ErasureRow extends Pick<Erasure, 'id' | 'by' | 'preview' | 'status' | 'examples' | 'started_at'> {
  fleets: string[];
  progress: ErasureProgress;
  touched_at: string;
}

/** The examples are read from the cards, as those are now. */
function erasuresWhere(grant: Grant, condition: Sql): Rows<ErasureRow> {
  return sql`
    SELECT id, by, fleets, preview, progress, ${iso('started_at')} AS started_at, ${iso('touched_at')} AS touched_at,
      CASE WHEN status = 'running' AND touched_at < ${NOW} - make_interval(secs => ${INTERRUPTED_AFTER_SECONDS})
        THEN 'interrupted' ELSE status END AS status,
      (SELECT coalesce(json_agg(example), '[]') FROM (
        SELECT c.id::text, c.fleet, a.name AS agent_name, c.title FROM ${cardsWithAgents}
        WHERE c.id = ANY(ARRAY(SELECT json_array_elements_text(r.progress->'example_ids')::bigint))
          AND ${granted(grant, 'c.fleet')} ORDER BY c.id
      ) example) AS examples
    FROM erasures r WHERE ${condition} AND ${scopes.ofFleets(grant)} ORDER BY id DESC LIMIT ${MAX_LISTED}`;
}

function toErasure({
  fleets,
  progress: { example_ids, ...progress },
  touched_at,
  ...row
}: ErasureRow): Erasure {
  const ended_at = row.status === 'running' ? null : touched_at;
  // An erasure from before there were runs has no count of them.
  const found = { ...progress.found, runs: progress.found.runs ?? 0 };
  return { ...row, ...progress, found, fleets: fleets.length > 0 ? fleets : null, ended_at };
}

export async function findErasure(db: Database, grant: Grant, id: string): Promise<Erasure | undefined> {
  const [[row]] = await select(db, erasuresWhere(grant, sql`id = ${id}::uuid`));
  return row && toErasure(row);
}

export async function listErasures(db: Database, grant: Grant): Promise<Erasure[]> {
  return (await select(db, erasuresWhere(grant, sql`NOT preview`)))[0].map(toErasure);
}
