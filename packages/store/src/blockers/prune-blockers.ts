import type { Database } from '../database.ts';
import { withVersions } from '../epochs/with-versions.ts';
import { moveFacetCounts } from '../feed/facet-counts.ts';
import { execute, type Rows, select, selectWhileLocked, sql } from '../sql.ts';
import { CARD_OF_ASK, causesTable, hasWaitingAsks, partsOf, WAITING_COLUMNS } from './blocker-queries.ts';
import { CauseDraft } from './cause-draft.ts';
import { beginSaving } from './count-asks.ts';
import type { WaitingAsk } from './waiting-ask.ts';

/** For this long after its last fire, a blocker whose cards are all woken or restored has its id again. */
const CLEARED_DAYS = 7;
const CAUSES_AT_ONCE = 20;

/** Stores what the cards say of these causes, which for a cleared blocker is nothing. */
export function recount(db: Database, causes: readonly string[]): Promise<void> {
  const waiting: Rows<WaitingAsk> = sql`
    SELECT ${WAITING_COLUMNS} FROM ${causesTable(causes)},
    LATERAL (SELECT card_id FROM waiting_asks WHERE cause = wanted.cause OFFSET 0) w, ${CARD_OF_ASK}`;
  return withVersions(db, 'feed', async (tx, lockCounter) => {
    const [{ after: version }, [parts, asks]] = await Promise.all([
      lockCounter(),
      selectWhileLocked(tx, partsOf(causes), waiting),
    ]);
    const counted = causes.map((cause) => {
      const isOwn = (each: { cause: string }): boolean => each.cause === cause;
      const stored = { parts: parts.filter(isOwn), shares: [], others: [] };
      return new CauseDraft(cause, stored, { version, takenIds: new Set() }).restart(asks.filter(isOwn));
    });
    const { writes, totals } = beginSaving(tx, counted);
    void execute(tx, [...writes, ...moveFacetCounts([], totals)]);
  });
}

/** Forgets the blockers that cleared long ago, and corrects any from which version 1.0.0 has pruned a waiting ask. */
export async function pruneBlockers(db: Database, now: Date, signal?: AbortSignal): Promise<void> {
  await db.$executeRaw`DELETE FROM waiting_asks WHERE NOT EXISTS (SELECT FROM cards WHERE id = card_id)`;
  const clearedBefore = new Date(now.getTime() - CLEARED_DAYS * 86_400_000).toISOString();
  const outdated: Rows<{ cause: string }> = sql`
    SELECT cause FROM blocker_parts p GROUP BY cause
    HAVING (sum(cards) = 0 AND max(last_seen_at) < ${clearedBefore}::timestamp)
      OR sum(cards) <> (SELECT count(*) FROM waiting_asks WHERE cause = p.cause)`;
  const causes = (await select(db, outdated))[0].map(({ cause }) => cause);
  while (causes.length > 0 && !signal?.aborted) await recount(db, causes.splice(0, CAUSES_AT_ONCE));
  // A merge is stored before its asks move into it, so meanwhile they still wait on the causes that they had.
  await db.$executeRaw`
    DELETE FROM merges m WHERE NOT ${hasWaitingAsks('m.merged_into')}
      AND NOT ${hasWaitingAsks('m.cause')} AND NOT ${hasWaitingAsks('m.earlier[1]')}
      AND NOT EXISTS (SELECT FROM blocker_parts WHERE cause = m.merged_into)
      AND NOT EXISTS (SELECT FROM cards WHERE snoozed_until IS NOT NULL AND cause = m.merged_into)`;
}
