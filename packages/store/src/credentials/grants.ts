import { type GrantedAgent, type Grants, NO_GRANTS } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { changeToken, GRANTED_AGENT } from './agents.ts';

/** A revoked agent keeps its grants, for when it is revived. Undefined if there is no such agent. */
export async function findGrants(db: Database, slug: string): Promise<Grants | undefined> {
  return (await db.agent.findUnique({ where: { slug } }))?.grants as Grants | undefined;
}

/** Replaces the lists that `change` names. Undefined if there is no such agent. */
export function changeGrants(
  db: Transaction,
  slug: string,
  change: Partial<Grants>,
): Promise<Grants | undefined> {
  return changeToken(db, async (tx, version) => {
    const [changed] = await tx.$queryRaw<{ grants: Grants }[]>`
      UPDATE agents SET grants = grants || ${JSON.stringify(change)}::jsonb, version = ${version}::bigint
      WHERE slug = ${slug} RETURNING grants`;
    return changed?.grants;
  });
}

/** Every agent that has any grant and is not revoked, by slug. */
export async function listGrantedAgents(db: Database, afterSlug = ''): Promise<GrantedAgent[]> {
  const where = { slug: { gt: afterSlug }, revoked_at: null, grants: { not: NO_GRANTS } };
  return (await db.agent.findMany({
    where,
    select: GRANTED_AGENT,
    orderBy: { slug: 'asc' },
  })) as GrantedAgent[];
}
