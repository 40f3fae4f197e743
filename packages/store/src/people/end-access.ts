import { lockViewer, revokeViewer } from '../credentials/viewers.ts';
import type { Transaction } from '../database.ts';
import { lockCounter } from '../version-counters.ts';
import { sql, type Sql } from '../sql.ts';
import { keepOlderSignOns } from './sign-ons.ts';

export interface EndedAccess {
  sessions: number;
  devices: number;
  token_revoked: boolean;
}

function withoutPrefix(id: string, prefix: string): string | undefined {
  return id.startsWith(prefix) ? id.slice(prefix.length) : undefined;
}

/** The id of the person whose session `s` is. It is null once a viewer's token has been replaced. */
export const SESSION_HOLDER: Sql = sql`
  CASE
    WHEN s.viewer_token_hash IS NOT NULL
      THEN (SELECT 'viewer:' || label FROM viewers WHERE token_hash = s.viewer_token_hash)
    ELSE coalesce('subject:' || (s.person->>'subject'), 'admin')
  END`;

async function endAccount(tx: Transaction, id: string, now: Date): Promise<EndedAccess> {
  const [label, subject] = [withoutPrefix(id, 'viewer:'), withoutPrefix(id, 'subject:')];
  const viewer = label === undefined ? undefined : await lockViewer(tx, label);
  // A device is registered under this lock, so none can slip in between the two deletes.
  await lockCounter(tx, 'pings');
  if (subject !== undefined) {
    await keepOlderSignOns(tx);
    await tx.signedOnPerson.updateMany({ where: { subject }, data: { signed_out_at: now } });
  }
  const sessions = await tx.$executeRaw`
    DELETE FROM sessions s WHERE ${SESSION_HOLDER} = ${id} AND expires_at > ${now.toISOString()}::timestamp`;
  const { count: devices } = await tx.destination.deleteMany({ where: { owner: id } });
  // The address at which they were mailed goes too, and with it any mail that waits for a retry.
  await tx.destination.deleteMany({ where: { owner: `mail:${id}` } });
  const hasToken = viewer?.revoked_at === null;
  if (hasToken) await revokeViewer(tx, viewer.label, now);
  return { sessions, devices, token_revoked: hasToken };
}

/**
 * Ends the sessions and devices of one person's accounts. A viewer's token is revoked too, since it would
 * open a new session or stream at once. Someone who signed on has no access until they sign on again.
 */
export async function endAccess(tx: Transaction, ids: readonly string[], now: Date): Promise<EndedAccess> {
  const total = { sessions: 0, devices: 0, token_revoked: false };
  for (const id of ids) {
    const ended = await endAccount(tx, id, now);
    total.sessions += ended.sessions;
    total.devices += ended.devices;
    total.token_revoked ||= ended.token_revoked;
  }
  return total;
}
