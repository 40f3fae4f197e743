import type { Database } from '../database.ts';

/** Who signed on, and what their groups gave them. A type and not an interface, so that it counts as JSON. */
export type Person = {
  /** The provider's lasting id for them. */
  subject: string;
  name: string;
  isAdmin: boolean;
  /** Null for all of them. */
  fleets: string[] | null;
};

export async function addSession(
  db: Database,
  tokenHash: string,
  expiresAt: Date,
  person?: Person,
): Promise<void> {
  await db.session.create({ data: { token_hash: tokenHash, expires_at: expiresAt, person } });
}

export async function deleteSession(db: Database, tokenHash: string): Promise<void> {
  await db.session.deleteMany({ where: { token_hash: tokenHash } });
}

/** A session with no person is the admin's. */
export async function findSession(
  db: Database,
  tokenHash: string,
  now: Date,
): Promise<{ person: Person | null } | undefined> {
  const session = await db.session.findUnique({ where: { token_hash: tokenHash } });
  return session && session.expires_at > now ? { person: session.person as Person | null } : undefined;
}

/** Which of these sessions and viewer tokens still hold. */
export async function liveReaderTokens(
  db: Database,
  tokenHashes: readonly string[],
  now: Date,
): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ token_hash: string }[]>`
    SELECT token_hash FROM viewers WHERE token_hash = ANY(${tokenHashes}::text[])
    UNION ALL
    SELECT token_hash FROM sessions
    WHERE token_hash = ANY(${tokenHashes}::text[]) AND expires_at > ${now.toISOString()}::timestamp`;
  return new Set(rows.map(({ token_hash }) => token_hash));
}

export interface SignInAttempt {
  client: string;
  failed: boolean;
  now: Date;
  windowMs: number;
}

/**
 * Returns the client's failures before this attempt, and when they lapse. A right password takes the
 * row's lock too, so that it cannot overtake the wrong ones sent with it.
 */
export async function recordSignIn(
  db: Database,
  { client, failed, now, windowMs }: SignInAttempt,
): Promise<{ failures: number; until: Date }> {
  const lapse = new Date(now.getTime() + windowMs).toISOString();
  const at = now.toISOString();
  const [{ count, expires_at }] = await db.$queryRaw<[{ count: number; expires_at: Date }]>`
    INSERT INTO sign_in_failures AS f VALUES (${client}, ${Number(failed)}, ${lapse}::timestamp)
    ON CONFLICT (client) DO UPDATE SET
      count = excluded.count + CASE WHEN f.expires_at > ${at}::timestamp THEN f.count ELSE 0 END,
      expires_at = CASE WHEN f.expires_at > ${at}::timestamp AND f.count > 0 THEN f.expires_at ELSE excluded.expires_at END
    RETURNING count, expires_at`;
  return { failures: count - Number(failed), until: expires_at };
}
