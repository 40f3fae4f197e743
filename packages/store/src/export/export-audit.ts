import type { AuditExportRecord, Period } from '@agent-center/contracts';
import { readAudit } from '../audit.ts';
import type { Database } from '../database.ts';
import type { Grant } from '../grant.ts';
import { inPeriod } from '../period.ts';
import { join, sql, type Sql } from '../sql.ts';
import { readInTurn } from './read-in-turn.ts';

const ENTRIES_A_READ = 500;

export interface AuditExport extends Period {
  fleet?: string;
  /** An action, or the word before its dot. */
  action?: string;
  /** A name, with or without the word for its kind, as in "viewer:laptop". */
  by?: string;
}

function matches({ fleet, action, by, ...period }: AuditExport): Sql {
  const conditions = [inPeriod(period, 'a.at')];
  if (fleet) conditions.push(sql`${fleet} = ANY(a.fleets)`);
  if (action) conditions.push(sql`${action} IN (a.action, split_part(a.action, '.', 1))`);
  if (by) conditions.push(sql`lower(${by}) IN (lower(a.by), lower(substring(a.by FROM ':(.*)')))`);
  return join(conditions, ' AND ');
}

/** The entries, oldest first. It holds no connection while it is paused. */
export async function* exportAudit(
  db: Database,
  grant: Grant,
  query: AuditExport,
): AsyncGenerator<AuditExportRecord[], void> {
  for (let after = '0'; ;) {
    const page = sql`${matches(query)} AND a.id > ${after}::bigint ORDER BY a.id LIMIT ${ENTRIES_A_READ}`;
    const entries = await readInTurn(db, (tx) => readAudit(tx, grant, page));
    yield entries.map((entry) => ({ record: 'audit', ...entry }));
    const last = entries[ENTRIES_A_READ - 1];
    if (!last) return;
    after = last.id;
  }
}
