import type { Database, Transaction } from '../database.ts';
import { forgetEarlierEpochs } from '../epochs/epochs.ts';
import { deleteRuns, type FoundRun } from '../retention/prune-runs.ts';
import { type Rows, select, sql } from '../sql.ts';
import { deleteFleetSettings } from './settings.ts';

const RUN_CHUNK = 1000;

/** What keeps a fleet from being deleted. */
export type FleetContents =
  | { kind: 'agent'; slug: string }
  | { kind: 'cards' }
  /** A revoked agent whose row is all that stops its outside identity from registering again. */
  | { kind: 'revoked-identity'; slug: string };

export async function findFleetContents(tx: Transaction, fleet: string): Promise<FleetContents | undefined> {
  const first = { select: { slug: true }, orderBy: { slug: 'asc' } } as const;
  const active = await tx.agent.findFirst({ ...first, where: { fleet, revoked_at: null } });
  if (active) return { kind: 'agent', ...active };

  // A post that was queued before its agent was revoked can still open a card, until the agent is locked.
  await tx.$executeRaw`SELECT FROM agents WHERE fleet = ${fleet} ORDER BY id FOR UPDATE`;
  // While an agent is being moved, its cards and the agent itself can be in different fleets.
  for (const where of [{ fleet }, { agent: { fleet } }])
    if (await tx.card.findFirst({ where, select: { id: true } })) return { kind: 'cards' };

  // A channel's agent registers only when an admin asks for it.
  const binding = { not: { startsWith: 'channel:' } };
  const bound = await tx.agent.findFirst({ ...first, where: { fleet, binding } });
  return bound ? { kind: 'revoked-identity', ...bound } : undefined;
}

/** A fleet can have too many runs for the transaction that deletes it, so call this first, if the fleet is empty. */
export async function deleteRunsOfRevoked(db: Database, fleet: string): Promise<void> {
  const isOfRevoked = sql`r.agent_id = ANY(ARRAY(SELECT id FROM agents WHERE fleet = ${fleet} AND revoked_at IS NOT NULL))`;
  const chunk: Rows<FoundRun> = sql`SELECT r.id::text, r.agent_id FROM runs r WHERE ${isOfRevoked} LIMIT ${RUN_CHUNK}`;
  for (;;) {
    const [found] = await select(db, chunk);
    if (found.length === 0) return;
    await deleteRuns(db, found, isOfRevoked);
  }
}

/**
 * Deletes a fleet's settings and its agents, and returns their slugs. Call it under the agents counter's lock, once
 * `findFleetContents` has found nothing. The row in `fleets` stays, since streams need its versions.
 */
export async function deleteEmptyFleet(tx: Transaction, fleet: string): Promise<string[]> {
  await deleteFleetSettings(tx, fleet);
  const agents = await tx.agent.findMany({ where: { fleet }, select: { id: true, slug: true } });
  const ofAgents = { agent_id: { in: agents.map(({ id }) => id) } };
  // Otherwise a source would take what is later made under the same name for its own, and could prune it.
  await tx.$executeRaw`
    DELETE FROM managed_things WHERE (kind, id) IN (
      SELECT 'fleet', ${fleet}::text
      UNION ALL SELECT 'agent', id::text FROM agents WHERE fleet = ${fleet}
      UNION ALL SELECT 'channel_escalation', c.name::text FROM escalations e
        JOIN channels c ON c.id = e.channel_id JOIN agents a ON a.id = e.agent_id WHERE a.fleet = ${fleet})`;
  // A report that was queued before its agent was revoked can have started a run just now.
  await tx.$executeRaw`
    WITH gone AS (DELETE FROM runs WHERE agent_id = ANY(${ofAgents.agent_id.in}::uuid[]) RETURNING id, fleet),
    steps AS (DELETE FROM run_steps WHERE run IN (SELECT id FROM gone)),
    asks AS (DELETE FROM run_asks WHERE run IN (SELECT id FROM gone))
    UPDATE run_revisions SET revision = revision + 1 WHERE fleet IN (SELECT fleet FROM gone)`;
  await tx.escalation.deleteMany({ where: ofAgents });
  await tx.agentChange.deleteMany({ where: ofAgents });
  await tx.agent.deleteMany({ where: { fleet } });
  // Ingest learns of a revocation from the agent's row. A replica that has not read that yet would take the token for good.
  if (agents.length > 0) await tx.$executeRaw(forgetEarlierEpochs('agents'));
  return agents.map(({ slug }) => slug).sort();
}
