import { type AuditAction, type AuditEntry, isRecord } from '@agent-center/contracts';
import type { Database, Transaction } from './database.ts';
import { sql, type Sql } from './sql.ts';

export interface AuditedChange {
  by: string;
  action: AuditAction;
  target: string;
  detail?: object;
}

/** An entry as a statement, for a change whose writes are sent together. Other changes use `audited`. */
export function auditEntry({ by, action, target, detail = {} }: AuditedChange): Sql {
  return sql`
    INSERT INTO audit_log (at, by, action, target, detail)
    VALUES (${new Date().toISOString()}::timestamp, ${by}, ${action}, ${target}, ${JSON.stringify(detail)}::jsonb)`;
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
    if (entry) {
      const { by, action, target, detail = {} } = entry;
      await tx.auditEntry.create({ data: { at: new Date(), by, action, target, detail } });
    }
    return result;
  });
}

/** The slugs in an entry: its target, or the agent that its match names. An import records names. */
function slugsIn({ action, target, detail }: Pick<AuditEntry, 'action' | 'target' | 'detail'>): string[] {
  if (action.startsWith('agent.') && action !== 'agent.import') return [target];
  return isRecord(detail.match) && typeof detail.match.agent === 'string' ? [detail.match.agent] : [];
}

/** Lists the entries, newest first. Entries store slugs, so the agents' names are looked up here. */
export async function listAudit(db: Database, limit: number, beforeId?: number): Promise<AuditEntry[]> {
  const rows = await db.auditEntry.findMany({
    where: { id: { lt: beforeId } },
    orderBy: { id: 'desc' },
    take: limit,
  });
  const entries = rows.map((row) => ({
    ...row,
    id: String(row.id),
    at: row.at.toISOString(),
    action: row.action as AuditAction,
    detail: row.detail as AuditEntry['detail'],
  }));
  const agents = await db.agent.findMany({
    where: { slug: { in: [...new Set(entries.flatMap(slugsIn))] } },
    select: { slug: true, name: true },
  });
  const names = new Map(agents.map(({ slug, name }) => [slug, name]));
  return entries.map((entry) => ({
    ...entry,
    agent_names: Object.fromEntries(slugsIn(entry).map((slug) => [slug, names.get(slug) ?? slug])),
  }));
}
