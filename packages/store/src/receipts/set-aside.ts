import type { SetAside } from '@agent-center/contracts';
import type { SetAsideMessage } from '../../generated/client.ts';
import type { Database } from '../database.ts';

function toRecord(row: SetAsideMessage): SetAside {
  return { ...row, set_aside_at: row.set_aside_at.toISOString() };
}

export async function setAside(db: Database, record: SetAside): Promise<void> {
  const { id, reason, set_aside_at } = record;
  await db.setAsideMessage.upsert({ where: { id }, create: record, update: { reason, set_aside_at } });
}

export async function findSetAside(db: Database, id: string): Promise<SetAside | undefined> {
  const found = await db.setAsideMessage.findUnique({ where: { id } });
  return found ? toRecord(found) : undefined;
}

export async function listSetAside(
  db: Database,
  limit: number,
  afterId?: string,
  reasonStart?: string,
): Promise<SetAside[]> {
  const rows = await db.setAsideMessage.findMany({
    where: { id: { gt: afterId }, reason: { startsWith: reasonStart } },
    orderBy: { id: 'asc' },
    take: limit,
  });
  return rows.map(toRecord);
}

export function countSetAside(db: Database): Promise<number> {
  return db.setAsideMessage.count();
}

/** Forgets a message that is back in the queue, unless a worker has set it aside again meanwhile. */
export async function releaseSetAside(db: Database, { id, set_aside_at }: SetAside): Promise<void> {
  await db.setAsideMessage.deleteMany({ where: { id, set_aside_at } });
}

/** Leaves a receipt, so that the agent learns what became of it and a redelivery stays discarded. */
export async function discardSetAside(db: Database, { id, agent_id }: SetAside, now: Date): Promise<void> {
  const receipts = agent_id ? [{ id, agent_id, result: 'discarded', applied_at: now }] : [];
  await db.$transaction([
    db.setAsideMessage.deleteMany({ where: { id } }),
    db.receipt.createMany({ data: receipts, skipDuplicates: true }),
  ]);
}
