import type { Roles } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';

/**
 * Someone who used single sign-on, with the access that their groups give. Prisma would not accept an
 * interface as JSON.
 */
export type Person = {
  /** The identity provider's permanent id for them. */
  subject: string;
  name: string;
  isAdmin: boolean;
  /** Null if they may read every fleet. */
  fleets: string[] | null;
  /** A session from before there were roles has none, and is a responder's in its `fleets`. */
  roles?: Roles;
  /** Left out unless the provider vouches for it. */
  email?: string;
};

/**
 * Groups are read only at sign-on, so a person who is removed from a group keeps its access for up to this
 * long.
 */
export const PERSON_SESSION_SECONDS = 12 * 3600;

export async function addSession(
  db: Database,
  tokenHash: string,
  expiresAt: Date,
  person?: Person,
): Promise<void> {
  await db.session.create({ data: { token_hash: tokenHash, expires_at: expiresAt, person } });
}

/** How many browsers one viewer token can be signed in on. Another sign-in ends the oldest session. */
const MAX_VIEWER_SESSIONS = 50;

export async function addViewerSession(
  db: Database,
  tokenHash: string,
  expiresAt: Date,
  viewerTokenHash: string,
): Promise<void> {
  await db.session.create({
    data: { token_hash: tokenHash, expires_at: expiresAt, viewer_token_hash: viewerTokenHash },
  });
  await db.$executeRaw`
    DELETE FROM sessions WHERE token_hash IN (
      SELECT token_hash FROM sessions WHERE viewer_token_hash = ${viewerTokenHash}
      ORDER BY expires_at DESC OFFSET ${MAX_VIEWER_SESSIONS})`;
}

export async function deleteSession(db: Database, tokenHash: string): Promise<void> {
  await db.session.deleteMany({ where: { token_hash: tokenHash } });
}

/**
 * Returns undefined if the session is unknown or has expired. One with neither a person nor a viewer token
 * was opened with the admin's password.
 */
export async function findSession(
  db: Database,
  tokenHash: string,
  now: Date,
): Promise<{ person: Person | null; viewerTokenHash: string | null } | undefined> {
  const session = await db.session.findUnique({ where: { token_hash: tokenHash } });
  if (!session || session.expires_at <= now) return undefined;
  return { person: session.person as Person | null, viewerTokenHash: session.viewer_token_hash };
}

/**
 * Returns those of the given sessions and viewer tokens that are still valid. It is SQL because the API asks
 * again and again about every open stream, and this sends them all as one array.
 */
export async function liveReaderTokens(
  db: Transaction,
  tokenHashes: readonly string[],
  now: Date,
): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ token_hash: string }[]>`
    SELECT token_hash FROM viewers WHERE token_hash = ANY(${tokenHashes}::text[])
    UNION ALL
    SELECT token_hash FROM sessions s
    WHERE token_hash = ANY(${tokenHashes}::text[]) AND expires_at > ${now.toISOString()}::timestamp
      AND (viewer_token_hash IS NULL OR EXISTS (SELECT FROM viewers WHERE token_hash = s.viewer_token_hash))`;
  return new Set(rows.map(({ token_hash }) => token_hash));
}

export interface SignInAttempt {
  client: string;
  failed: boolean;
  now: Date;
  windowMs: number;
}

/**
 * Returns how often the client had failed before this attempt, and when that count expires. One statement
 * counts and reads, so parallel guesses are all counted. A right password locks the row too, so that it
 * cannot overtake the wrong ones that were sent with it.
 */
export async function recordSignIn(
  db: Database,
  { client, failed, now, windowMs }: SignInAttempt,
): Promise<{ failures: number; until: Date }> {
  const expiry = new Date(now.getTime() + windowMs).toISOString();
  const at = now.toISOString();
  const [{ count, expires_at }] = await db.$queryRaw<[{ count: number; expires_at: Date }]>`
    INSERT INTO sign_in_failures AS f VALUES (${client}, ${Number(failed)}, ${expiry}::timestamp)
    ON CONFLICT (client) DO UPDATE SET
      count = excluded.count + CASE WHEN f.expires_at > ${at}::timestamp THEN f.count ELSE 0 END,
      expires_at = CASE WHEN f.expires_at > ${at}::timestamp AND f.count > 0 THEN f.expires_at ELSE excluded.expires_at END
    RETURNING count, expires_at`;
  return { failures: count - Number(failed), until: expires_at };
}
