import type { StoredEscalation } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { type Grant, granted } from '../grant.ts';
import { NEW_RULES_REVISION, RULES_REVISION } from '../rules/revision.ts';
import { execute, iso, type Queryable, type Rows, select, sql, type Sql } from '../sql.ts';
import { lockCounter } from '../version-counters.ts';
import { EscalationIndex } from './escalation-index.ts';

// Escalations change as rules do, under the feed's lock and with a new revision of the rules. So a change to cards
// applies them wholly as they were or wholly as they are, and posting reads nothing more to know which.

function escalationsWhere(condition: Sql): Rows<StoredEscalation> {
  return sql`
    SELECT id, name, match, min_priority, steps, repeat, repeat_after, created_by, ${iso('created_at')} AS created_at
    FROM ask_escalations e WHERE ${condition} ORDER BY e.id`;
}

/** An escalation for every fleet is listed only for a grant of them all. */
export async function listEscalations(db: Queryable, grant: Grant): Promise<StoredEscalation[]> {
  return (await select(db, escalationsWhere(granted(grant, 'fleet'))))[0];
}

/** Those that can apply to a fleet's asks. */
export async function listEscalationsFor(db: Queryable, fleet: string): Promise<StoredEscalation[]> {
  return (await select(db, escalationsWhere(sql`fleet IS NULL OR fleet = ${fleet}`)))[0];
}

let cached: { revision?: string; index: EscalationIndex } | undefined;

export async function loadEscalations(feed: FeedChange): Promise<EscalationIndex> {
  const revision = feed.rulesRevision ?? (await feed.read(RULES_REVISION))[0][0]?.epoch;
  let loaded = cached;
  if (!loaded || loaded.revision !== revision) {
    const [[current], escalations] = await feed.read(RULES_REVISION, escalationsWhere(sql`true`));
    cached = loaded = { revision: current?.epoch, index: new EscalationIndex(escalations) };
  }
  feed.rulesRevision ??= loaded.revision;
  return loaded.index;
}

/** Keeps out other writers of escalations, and of cards, until the transaction ends. It must be short. */
export async function lockEscalations(tx: Transaction): Promise<void> {
  await lockCounter(tx, 'feed');
  await execute(tx, [NEW_RULES_REVISION]);
}

export function countEscalations(tx: Transaction, fleet: string | undefined): Promise<number> {
  return tx.askEscalation.count({ where: { fleet: fleet ?? null } });
}

/** Call `lockEscalations` first, as for `deleteEscalation`. */
export async function saveEscalation(
  tx: Transaction,
  escalation: StoredEscalation,
): Promise<StoredEscalation> {
  const data = { ...escalation, fleet: escalation.match.fleet ?? null };
  await tx.askEscalation.upsert({ where: { id: escalation.id }, create: data, update: data });
  return escalation;
}

export async function deleteEscalation(tx: Transaction, id: string): Promise<void> {
  await tx.askEscalation.delete({ where: { id } });
}

async function withNewNames(db: Transaction): Promise<StoredEscalation[]> {
  const escalations = await listEscalations(db, 'all');
  const destinations = await db.destination.findMany({
    where: { owner: null },
    select: { id: true, name: true },
  });
  const names = new Map<string | null, string>(destinations.map(({ id, name }) => [id, name]));
  return escalations.flatMap((escalation) => {
    const steps = escalation.steps.map((step) => ({ ...step, to: names.get(step.destination) ?? step.to }));
    return steps.some(({ to }, index) => to !== escalation.steps[index]?.to) ? { ...escalation, steps } : [];
  });
}

/** A step keeps a copy of its destination's name, so that it can still say where it led once that is deleted. */
export async function followRenamedDestinations(db: Database): Promise<void> {
  if ((await withNewNames(db)).length === 0) return;
  await db.$transaction(async (tx) => {
    await lockEscalations(tx);
    for (const escalation of await withNewNames(tx)) await saveEscalation(tx, escalation);
  });
}
