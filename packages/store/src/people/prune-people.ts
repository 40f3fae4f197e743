import { PERSON_RETENTION_DAYS } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { type Chunk, deleteRows, inChunks, ROW_CHUNK } from '../retention/chunks.ts';
import { sql } from '../sql.ts';
import { forgetSeen } from './seen.ts';
import { keepOlderSignOns } from './sign-ons.ts';

const DAY_MS = 86_400_000;

/** Deletes the sessions that have ended, and forgets the people who have long been away. */
export async function prunePeople(db: Database, now: Date): Promise<void> {
  await keepOlderSignOns(db);
  await db.$executeRaw`
    DELETE FROM sessions s WHERE expires_at < ${now.toISOString()}::timestamp
      OR (viewer_token_hash IS NOT NULL AND NOT EXISTS (SELECT FROM viewers WHERE token_hash = s.viewer_token_hash))`;
  const where = { signed_on_at: { lt: new Date(now.getTime() - PERSON_RETENTION_DAYS * DAY_MS) } };
  for (const { subject } of await db.signedOnPerson.findMany({ where })) {
    await forgetSeen(db, `subject:${subject}`);
    await db.signedOnPerson.deleteMany({ where: { subject, ...where } });
  }
}

/** Call it after the cards are pruned. A mark is also of no use once its card has fired again. */
export async function pruneSeenCards(db: Database, before: Date, signal?: AbortSignal): Promise<void> {
  const deleteFrom = (from = '-infinity'): Promise<Chunk> =>
    deleteRows(
      db,
      'seen_cards',
      'fired_at',
      sql`fired_at >= ${from}::timestamp AND fired_at < ${before.toISOString()}::timestamp AND NOT EXISTS (
        SELECT FROM cards c WHERE c.id = seen_cards.card_id AND c.occurrences = seen_cards.occurrences)`,
    );
  await inChunks(ROW_CHUNK, deleteFrom, signal);
}
