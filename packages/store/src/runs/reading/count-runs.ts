import { MAX_RUN_COUNT, RUN_COUNT_HOURS, type RunCounts } from '@agent-center/contracts';
import type { Database } from '../../database.ts';
import { type Grant, granted } from '../../grant.ts';
import { type Rows, select, sql, type Sql } from '../../sql.ts';
import { inSnapshot } from '../../time-limit.ts';
import { leadsWith, type RunScope } from './run-rows.ts';

const HOUR_MS = 3_600_000;

export interface FleetRunCounts {
  fleet: string;
  /** @neverNull It is built for each fleet. */
  counts: RunCounts;
}

function countsByFleet(scope: RunScope, now: Date): Rows<FleetRunCounts> {
  const lately = new Date(now.getTime() - RUN_COUNT_HOURS * HOUR_MS).toISOString();
  // In its fleet's index, a quiet agent's few runs would be looked for among all those of a busy one.
  const { agentId } = scope;
  const [column, value] = agentId ? [sql`r.agent_id`, sql`${agentId}::uuid`] : [sql`r.fleet`, sql`v.fleet`];
  const count = (state: keyof RunCounts, since = '-infinity'): Sql => sql`(
    SELECT count(*) FROM (
      SELECT FROM runs r
      WHERE ${leadsWith(column, value)} AND r.state = ${state} AND r.state_since >= ${since}::timestamp
        AND ${agentId ? sql`r.fleet = v.fleet` : sql`true`} ORDER BY ${column} LIMIT ${MAX_RUN_COUNT}
    ) counted)`;
  return sql`
    SELECT v.fleet, json_build_object(
      'waiting', ${count('waiting')}, 'working', ${count('working')},
      'failed', ${count('failed', lately)}, 'lost', ${count('lost', lately)}
    ) AS counts
    FROM run_revisions v WHERE ${granted(scope.grant, 'v.fleet')}`;
}

/** The counts of each fleet that has ever had a run. */
export function countRunsByFleet(db: Database, scope: RunScope, now: Date): Promise<FleetRunCounts[]> {
  return inSnapshot(db, async (tx) => (await select(tx, countsByFleet(scope, now)))[0]);
}

export function sumRunCounts(fleets: readonly FleetRunCounts[]): RunCounts {
  const sum = (state: keyof RunCounts): number =>
    Math.min(
      MAX_RUN_COUNT,
      fleets.reduce((total, { counts }) => total + counts[state], 0),
    );
  return { waiting: sum('waiting'), working: sum('working'), failed: sum('failed'), lost: sum('lost') };
}

/**
 * For each fleet that has had a run, a text that changes whenever something that a run shows does. That includes
 * its cards and its agent's name, which change the fleet's version.
 */
export async function readRunRevisions(db: Database, grant: Grant): Promise<Map<string, string>> {
  const revisions: Rows<{ fleet: string; /** @neverNull */ revision: string }> = sql`
    SELECT v.fleet, concat_ws('.', v.revision, f.version) AS revision
    FROM run_revisions v LEFT JOIN fleets f ON f.name = v.fleet WHERE ${granted(grant, 'v.fleet')}`;
  return new Map((await select(db, revisions))[0].map(({ fleet, revision }) => [fleet, revision]));
}
