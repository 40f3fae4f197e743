import type { StoredRun } from '@agent-center/contracts';
import { afterRunChecked, type Coverage } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { type DeadlineOwner, deadlineOwners } from '../deadlines/deadlines.ts';
import { changeFeed } from '../feed/change-feed.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { RUN_OF_ID, storedRunColumns } from './run-columns.ts';
import { stateStep } from './run-draft.ts';

export interface FirstCheck {
  /** @neverNull It is read from a run. */
  fleet: string;
  /** @neverNull Runs are picked by it. */
  check_at: string;
}

/** For each fleet, when the first of its runs is to be checked. It takes one lookup for each fleet. */
export async function firstRunChecks(db: Database): Promise<FirstCheck[]> {
  const first = sql`check_at IS NOT NULL ORDER BY fleet, check_at LIMIT 1`;
  const firsts: Rows<FirstCheck> = sql`
    WITH RECURSIVE firsts AS (
      (SELECT fleet, check_at FROM runs WHERE ${first})
      UNION ALL
      SELECT later.* FROM firsts, LATERAL (SELECT fleet, check_at FROM runs WHERE fleet > firsts.fleet AND ${first}) later
    ) SELECT fleet, ${iso('check_at')} AS check_at FROM firsts`;
  return (await select(db, firsts))[0];
}

export interface DueRuns {
  fleet: string;
  until: string;
  limit: number;
}

/** Says how far each run's silence can be trusted. `owners` are the runs' agents, by id. */
export type ReadCoverage = (
  feed: FeedChange,
  runs: readonly StoredRun[],
  owners: Map<string, DeadlineOwner>,
) => Promise<(run: StoredRun) => Coverage>;

/** Checks some of a fleet's runs that may have been quiet for too long, and returns them as it leaves them. */
export async function checkRuns(
  db: Database,
  { fleet, until, limit }: DueRuns,
  readCoverage: ReadCoverage,
): Promise<StoredRun[]> {
  const due: Rows<{ id: string; agent_id: string }> = sql`
    SELECT id::text, agent_id FROM runs WHERE fleet = ${fleet} AND check_at <= ${until}::timestamp
    ORDER BY check_at LIMIT ${limit}`;
  const [found] = await select(db, due);
  if (found.length === 0) return [];
  const agentIds = found.map(({ agent_id }) => agent_id);

  return changeFeed(db, { agentIds, hasTimeLimit: true }, async (feed) => {
    // Read again under the locks, because a post or another worker may have changed them.
    const stillDue: Rows<StoredRun> = sql`
      SELECT ${storedRunColumns} FROM unnest(${arrayText(found.map(({ id }) => id))}::bigint[]) wanted(id),
      ${RUN_OF_ID} WHERE r.check_at <= ${until}::timestamp`;
    const [runs, owners] = await feed.read(stillDue, deadlineOwners(agentIds));
    feed.runs.load(runs);
    const coverageOf = await readCoverage(feed, runs, new Map(owners.map((owner) => [owner.id, owner])));
    return runs.map((run) => {
      const next = afterRunChecked(run, coverageOf(run));
      feed.runs.put(next, ...(next.is_overdue ? [stateStep({ ...next, detail: null })] : []));
      return next;
    });
  });
}
