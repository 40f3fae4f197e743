import { type Agent, type AgentChange, routes } from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import {
  agentChangeEntries,
  auditEntry,
  changeAgents,
  changeCredentials,
  findNamesake,
  followAgentChange,
  nameKeyOf,
  requireUsableFleets,
  type Transaction,
} from '@agent-center/store';
import type { Reader } from '../access/identity.ts';
import { requireRole } from '../access/require-role.ts';
import type { ApiContext } from '../context.ts';
import { requireManagedAgent, requireRoom } from './permissions.ts';

/** For this long the request itself moves cards. A worker moves any that are left. */
const MOVE_MS = 1000;

async function requireFreeName(tx: Transaction, before: Agent, after: Agent): Promise<void> {
  if (after.fleet === before.fleet && nameKeyOf(after.name) === nameKeyOf(before.name)) return;
  const other = await findNamesake(tx, after);
  if (other)
    throw new Problem(
      'conflict',
      `The fleet "${other.fleet}" has an agent named "${other.name}" (${other.slug}). Give one of the two another name.`,
    );
}

export function changeAgentEndpoint({ on, db, wakeups, settings }: ApiContext): Endpoint {
  function commit(caller: Reader, slugOrName: string, change: AgentChange): Promise<Agent> {
    return changeCredentials(db, async (tx) => {
      const before = await requireManagedAgent(tx, caller, slugOrName);
      const after = { ...before, ...change };
      const isMoved = after.fleet !== before.fleet;
      requireRole(caller, 'fleet_admin', after.fleet);
      if (isMoved) await requireUsableFleets(tx, settings, [after.fleet]);
      await requireFreeName(tx, before, after);
      await changeAgents(tx, [after], caller.name);
      if (isMoved && !after.revoked_at) await requireRoom(tx, caller, after.fleet);
      for (const entry of agentChangeEntries(before, after, caller.name))
        await tx.$executeRaw(auditEntry(entry));
      return after;
    });
  }

  async function followBriefly(agentId: string): Promise<number> {
    const endsAt = performance.now() + MOVE_MS;
    for (;;) {
      const { cardsLeft, isDone } = await followAgentChange(db, agentId);
      if (isDone || performance.now() >= endsAt) return cardsLeft;
    }
  }

  return on(routes.changeAgent, async ({ caller, params, body }) => {
    const agent = await commit(caller, params.slug, body);
    wakeups.publish('credentials', null);
    // A failure here loses nothing, since a worker goes on, and the same request may be sent again.
    const cards_left = await followBriefly(agent.id);
    // The snoozed asks that have moved may have owners who are no responders in the new fleet.
    if (body.fleet) wakeups.publish('credentials', null);
    return { status: 200, body: { ...agent, cards_left } };
  });
}
