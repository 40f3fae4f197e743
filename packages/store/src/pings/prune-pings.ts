import { firstMessageId } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { deleteRows, inChunks, ROW_CHUNK } from '../retention/chunks.ts';
import { sql } from '../sql.ts';
import { IS_UNSEEN } from './pingable-card.ts';

const LOG_RETENTION_MS = 7 * 86_400_000;

export async function prunePings(db: Database, now: Date, signal?: AbortSignal): Promise<void> {
  await db.destination.deleteMany({ where: { lapses_at: { lt: now } } });
  const isOld = sql`id < ${firstMessageId(now.getTime() - LOG_RETENTION_MS)}::uuid`;
  await inChunks(ROW_CHUNK, () => deleteRows(db, 'pings', 'id', isOld), signal);
  // A card that was read can ping again only in a later episode, which does not need the earlier notice.
  const isObsolete = sql`NOT EXISTS (SELECT FROM cards c WHERE c.id = card_id AND ${IS_UNSEEN})`;
  await inChunks(ROW_CHUNK, () => deleteRows(db, 'notices', 'destination_id', isObsolete), signal);
  const hasCleared = sql`NOT EXISTS (SELECT FROM blockers b WHERE b.cause = pinged_blockers.cause)`;
  await inChunks(ROW_CHUNK, () => deleteRows(db, 'pinged_blockers', 'destination_id', hasCleared), signal);
}
