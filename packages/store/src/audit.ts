import { type AuditAction, type AuditEntry, isRecord, type LogQuery } from '@agent-center/contracts';
import type { Database, Transaction } from './database.ts';
import type { Grant } from './grant.ts';
import { inPeriod, LOG_ORDERS } from './period.ts';
import { execute, iso, type Rows, select, sql, type Sql } from './sql.ts';
import { arrayText, insertInto } from './table.ts';

export interface AuditedChange {
  by: string;
  action: AuditAction;
  target: string;
  detail?: object;
  /**
   * The fleets that it concerns. Someone who administers all of them may read the entry. It is the fleet of
   * `detail.match` if left out. With none, the entry is only for those who administer every fleet.
   */
  fleets?: readonly string[] | null;
}

function fleetsIn({ fleets, detail }: AuditedChange): string[] {
  if (fleets !== undefined) return [...(fleets ?? [])];
  const match = isRecord(detail) && detail.match;
  return isRecord(match) && typeof match.fleet === 'string' ? [match.fleet] : [];
}

/** An entry as a statement, for a change whose writes are sent together. Other changes use `audited`. */
export function auditEntry(change: AuditedChange): Sql {
  const { by, action, target, detail = {} } = change;
  return sql`
    INSERT INTO audit_log (at, by, action, target, detail, fleets)
    VALUES (${new Date().toISOString()}::timestamp, ${by}, ${action}, ${target}, ${JSON.stringify(detail)}::jsonb,
      ${fleetsIn(change)}::text[])`;
}

/** Writes many entries in one statement, in their order. */
export async function recordChanges(tx: Transaction, changes: readonly AuditedChange[]): Promise<void> {
  const at = new Date().toISOString();
  await tx.$executeRaw(
    insertInto('audit_log', changes, {
      at: ['timestamp', () => at],
      by: 'text',
      action: 'text',
      target: 'text',
      detail: ['jsonb', ({ detail = {} }) => JSON.stringify(detail)],
      fleets: ['text[]', (change) => arrayText(fleetsIn(change))],
    }),
  );
}

/**
 * Commits a change together with its entry in the audit log. If `change` returns undefined or false, it is
 * taken to have changed nothing, and no entry is written.
 */
export function audited<Result>(
  db: Database,
  change: (tx: Transaction) => Promise<Result>,
  describe: (result: NonNullable<Result>) => AuditedChange | undefined,
): Promise<Result> {
  return db.$transaction(async (tx) => {
    const result = await change(tx);
    const entry = result ? describe(result) : undefined;
    if (entry) await execute(tx, [auditEntry(entry)]);
    return result;
  });
}

/** The slugs in an entry: its target, or the agent that its match names. An import records names. */
function slugsIn({ action, target, detail }: Pick<AuditEntry, 'action' | 'target' | 'detail'>): string[] {
  if (action.startsWith('agent.') && action !== 'agent.import') return [target];
  return isRecord(detail.match) && typeof detail.match.agent === 'string' ? [detail.match.agent] : [];
}

/**
 * The entries `a` that the reader may see. `page` ends the query, from its last condition on. Entries store slugs, so
 * the agents' names are looked up here.
 */
export async function readAudit(db: Transaction, grant: Grant, page: Sql): Promise<AuditEntry[]> {
  const isGranted =
    grant === 'all' ? sql`true` : sql`fleets && ${grant}::text[] AND fleets <@ ${grant}::text[]`;
  // Channels belong to no fleet, so only a reader of them all may learn their names.
  const detail = grant === 'all' ? sql`detail` : sql`detail - 'grants'`;
  const rows: Rows<Omit<AuditEntry, 'agent_names'>> = sql`
    SELECT id::text, ${iso('at')} AS at, by, action, target, ${detail} AS detail FROM audit_log a
    WHERE ${isGranted} AND ${page}`;
  const [entries] = await select(db, rows);
  const agents = await db.agent.findMany({
    where: {
      slug: { in: [...new Set(entries.flatMap(slugsIn))] },
      // A rule's match can name an agent of any fleet.
      fleet: grant === 'all' ? undefined : { in: [...grant] },
    },
    select: { slug: true, name: true },
  });
  const names = new Map(agents.map(({ slug, name }) => [slug, name]));
  return entries.map((entry) => ({
    ...entry,
    agent_names: Object.fromEntries(slugsIn(entry).map((slug) => [slug, names.get(slug) ?? slug])),
  }));
}

/** A page of the entries, which starts behind the one with the id `after`. Entries are never deleted. */
export function listAudit(
  db: Database,
  grant: Grant,
  query: LogQuery & { after?: number },
): Promise<AuditEntry[]> {
  const { direction, follows } = LOG_ORDERS[query.order];
  const isAhead =
    query.after === undefined
      ? sql`true`
      : sql`(a.at, a.id) ${follows} ((SELECT at FROM audit_log WHERE id = ${query.after}::bigint), ${query.after}::bigint)`;
  const page = sql`
    ${inPeriod(query, 'a.at')} AND ${isAhead} ORDER BY a.at ${direction}, a.id ${direction} LIMIT ${query.limit}`;
  return readAudit(db, grant, page);
}
