import type { Database } from '../database.ts';
import { changeFeed } from '../feed/change-feed.ts';
import { IS_CURRENT } from '../runs/reading/run-rows.ts';
import { type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { type Chunk, inChunks, ROW_CHUNK } from './chunks.ts';
import { cutoffIn, type Cutoffs } from './retentions.ts';

// A run expires by its last post or report, which has no index because every post would write to that. So pruning
// walks the runs by id, which also finds the old steps of those that go on.

const RUN_CHUNK = 1000;

export interface FoundRun {
  id: string;
  agent_id: string;
}

interface OldRun extends FoundRun {
  is_expired: boolean;
}

interface WalkedChunk {
  found: number;
  last: string | null;
  /** @neverNull It may be empty. Those that began before their fleet's cutoff. */
  old: OldRun[];
}

const cutoffOfRun = (cutoffs: Cutoffs): Sql => cutoffIn(cutoffs, sql`r.fleet`);

/** A current run stays, or nobody would notice that it was lost. */
const isExpired = (cutoffs: Cutoffs): Sql =>
  sql`r.last_seen_at < ${cutoffOfRun(cutoffs)} AND NOT ${IS_CURRENT}`;

const idsOf = (runs: readonly { id: string }[]): Sql => sql`${arrayText(runs.map(({ id }) => id))}::bigint[]`;

function chunkAfter(cutoffs: Cutoffs, after: string): Rows<WalkedChunk> {
  return sql`
    SELECT count(*) AS found, max(r.id)::text AS last, coalesce(
      json_agg(json_build_object('id', r.id::text, 'agent_id', r.agent_id, 'is_expired', ${isExpired(cutoffs)}))
        FILTER (WHERE least(r.started_at, r.last_seen_at) < ${cutoffOfRun(cutoffs)}), '[]') AS old
    FROM (SELECT * FROM runs WHERE id > ${after}::bigint ORDER BY id LIMIT ${RUN_CHUNK}) r`;
}

/** It looks only at the first steps of each run, since they are numbered in the order of their arrival. */
async function deleteOldSteps(db: Database, runs: readonly OldRun[], cutoffs: Cutoffs): Promise<Chunk> {
  const cutoff = cutoffOfRun(cutoffs);
  const count = await db.$executeRaw`
    DELETE FROM run_steps WHERE ctid = ANY(ARRAY(
      SELECT s.ctid FROM runs r, LATERAL (
        SELECT ctid, at FROM run_steps WHERE run = r.id ORDER BY number LIMIT ${ROW_CHUNK}
      ) s
      WHERE r.id = ANY(${idsOf(runs)}) AND s.at < ${cutoff}
        AND (SELECT at FROM run_steps WHERE run = r.id ORDER BY number LIMIT 1) < ${cutoff}
      LIMIT ${ROW_CHUNK}))`;
  return { count };
}

/** The runs may have changed since they were found, so each is deleted only if it still meets the condition. */
export function deleteRuns(db: Database, found: readonly FoundRun[], condition: Sql): Promise<void> {
  return changeFeed(db, { agentIds: found.map(({ agent_id }) => agent_id) }, async (feed) => {
    const stillWanted: Rows<{ id: string; fleet: string }> = sql`
      SELECT r.id::text, r.fleet FROM runs r WHERE r.id = ANY(${idsOf(found)}) AND ${condition}`;
    const [runs] = await feed.read(stillWanted);
    for (const { fleet } of runs) feed.runs.changedFleets.add(fleet);
    feed.writes.push(
      sql`DELETE FROM runs WHERE id = ANY(${idsOf(runs)})`,
      sql`DELETE FROM run_steps WHERE run = ANY(${idsOf(runs)})`,
      sql`DELETE FROM run_asks WHERE run = ANY(${idsOf(runs)})`,
    );
  });
}

/**
 * Deletes the runs and the steps that are older than their fleet's cutoff. Steps go first, so that deleting a run
 * holds its agent's lock only briefly.
 */
export async function pruneRuns(db: Database, cutoffs: Cutoffs, signal?: AbortSignal): Promise<void> {
  async function pruneChunk(after = '0'): Promise<Chunk> {
    const [[chunk]] = await select(db, chunkAfter(cutoffs, after));
    const { found, last, old } = chunk as WalkedChunk;
    if (old.length > 0) await inChunks(ROW_CHUNK, () => deleteOldSteps(db, old, cutoffs), signal);
    const expired = old.filter(({ is_expired }) => is_expired);
    if (expired.length > 0) await deleteRuns(db, expired, isExpired(cutoffs));
    return { count: expired.length, found, last };
  }
  await inChunks(RUN_CHUNK, pruneChunk, signal);
}
