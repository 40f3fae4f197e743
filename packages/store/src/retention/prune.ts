import { firstMessageId } from '@agent-center/contracts';
import { resumeRunMoves } from '../agents/move-runs.ts';
import { pruneSignals } from '../awareness/prune-signals.ts';
import { pruneBlockers } from '../blockers/prune-blockers.ts';
import type { Database } from '../database.ts';
import { pruneEscalations } from '../escalations/sent-steps.ts';
import { prunePeople, pruneSeenCards } from '../people/prune-people.ts';
import { prunePings } from '../pings/prune-pings.ts';
import { sql } from '../sql.ts';
import { pruneBlockerEntries, pruneTimelines } from '../timeline/prune-timelines.ts';
import { type Chunk, deleteRows, inChunks, ROW_CHUNK } from './chunks.ts';
import { pruneCards } from './prune-cards.ts';
import { pruneRuns } from './prune-runs.ts';
import { readRetentions, type Retentions } from './retentions.ts';

const DAY_MS = 86_400_000;
const RECEIPT_DAYS = 7;
/** Longer than two releases run side by side. */
const UPGRADE_DAYS = 7;
/** Two periods of the longest deadline. */
const UPTIME_DAYS = 800;

/** In days, named as the settings are. 0 keeps everything. */
export interface Retention {
  RETENTION_DAYS: number;
  SIGNAL_RETENTION_DAYS?: number;
}

export interface PruneOptions {
  retention: Retention;
  now: Date;
  signal?: AbortSignal;
}

function deleteReceipts(db: Database, table: string, before: Date, from = firstMessageId(0)): Promise<Chunk> {
  const sentBefore = sql`id >= ${from}::uuid AND id < ${firstMessageId(before.getTime())}::uuid`;
  return deleteRows(db, table, 'id', sql`${sentBefore} AND applied_at < ${before.toISOString()}::timestamp`);
}

function deleteWatermarks(db: Database, before: Date, from = '-infinity'): Promise<Chunk> {
  const stale = sql`applied_at >= ${from}::timestamp AND applied_at < ${before.toISOString()}::timestamp`;
  return deleteRows(db, 'group_stamps', 'applied_at', stale);
}

/** A message whose agent is not known goes by the server's retention. */
async function pruneSetAside(db: Database, retentions: Retentions, now: Date): Promise<void> {
  const fleet = sql`(SELECT fleet FROM agents WHERE id = m.agent_id)`;
  await db.$executeRaw`DELETE FROM set_aside_messages m WHERE set_aside_at < ${retentions.cutoffOf(fleet, now)}`;
}

async function fleetsWithAgents(db: Database): Promise<string[]> {
  return (await db.agent.groupBy({ by: ['fleet'] })).map(({ fleet }) => fleet);
}

/** Deletes what is older than its fleet's retention, in short transactions, and returns how many cards went. */
export async function prune(db: Database, { retention, now, signal }: PruneOptions): Promise<number> {
  const { RETENTION_DAYS: cardDays, SIGNAL_RETENTION_DAYS: signalDays = cardDays } = retention;
  const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
  for (const [table, days] of Object.entries({ receipts: cardDays, emission_receipts: signalDays })) {
    const sentBefore = daysAgo(Math.min(RECEIPT_DAYS, days || Infinity));
    await inChunks(ROW_CHUNK, (from) => deleteReceipts(db, table, sentBefore, from), signal);
  }
  await prunePeople(db, now);
  await db.signInFailure.deleteMany({ where: { expires_at: { lt: now } } });
  await db.$executeRaw`DELETE FROM uptime_spans WHERE until < ${daysAgo(UPTIME_DAYS).toISOString()}::timestamp`;
  await pruneBlockers(db, now, signal);
  await pruneEscalations(db);
  await resumeRunMoves(db, daysAgo(UPGRADE_DAYS), now);
  await prunePings(db, now, signal);
  if (signalDays > 0) await pruneSignals(db, daysAgo(signalDays), signal);
  // The watch of Jobs relies on watermarks for as long as the server's retention, whatever the fleet's.
  if (cardDays > 0)
    await inChunks(ROW_CHUNK, (from) => deleteWatermarks(db, daysAgo(cardDays), from), signal);

  const retentions = await readRetentions(db, cardDays);
  const longest = Math.max(...retentions.days);
  const longestFinite = retentions.days.findLast(Number.isFinite);
  if (longestFinite === undefined) return 0;
  await pruneSetAside(db, retentions, now);

  // What no fleet keeps is deleted by time alone, which costs least. Only a shorter retention needs a pass of its own.
  let deleted = 0;
  if (Number.isFinite(longest)) {
    deleted += await pruneCards(db, { before: daysAgo(longest), signal });
    await pruneTimelines(db, daysAgo(longest), signal);
  }
  if (retentions.days.length > 1) {
    for (const fleet of await fleetsWithAgents(db)) {
      const days = retentions.daysOf(fleet);
      if (days < longest) deleted += await pruneCards(db, { before: daysAgo(days), fleet, signal });
    }
    await pruneBlockerEntries(db, retentions, now, signal);
  }
  await pruneRuns(db, retentions.cutoffsAt(now), signal);
  await pruneSeenCards(db, daysAgo(longestFinite), signal);
  return deleted;
}
