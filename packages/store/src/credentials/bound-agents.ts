import { randomBytes } from 'node:crypto';
import type { GrantedAgent, BoundAgent } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { changeToken, findActiveAgent } from './agents.ts';

/** Leaves room for a mark within the 120 characters of any other agent's name. */
const MAX_NAME = 109;

function register(db: Database, { binding, name: wanted, ...rest }: BoundAgent, now: Date): Promise<void> {
  return changeToken(db, async (tx, version) => {
    const plain = wanted.slice(0, MAX_NAME);
    // "a-b/c" and "a/b-c" make one slug, and an admin may have taken it too. The later one is marked.
    for (const name of [plain, `${plain} (${randomBytes(4).toString('hex')})`]) {
      const slug = (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
      const data = { ...rest, binding, name, slug, version, created_at: now };
      if ((await tx.agent.createMany({ data, skipDuplicates: true })).count > 0) return;
    }
  });
}

/** Undefined if it is revoked: its row stays, so it cannot register again. */
export async function findOrRegisterAgent(
  db: Database,
  bound: BoundAgent,
  now: Date,
): Promise<GrantedAgent | undefined> {
  const where = { binding: bound.binding };
  const active = await findActiveAgent(db, where);
  if (active) return active;
  if ((await db.agent.count({ where })) === 0) await register(db, bound, now);
  return findActiveAgent(db, where);
}
