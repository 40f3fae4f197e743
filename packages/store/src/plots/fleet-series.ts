import type { Database } from '../database.ts';
import { scopesOf } from '../feed/tallies.ts';
import { selectWithTimeLimit } from '../time-limit.ts';
import type { Grant } from '../grant.ts';
import type { FleetRollup } from '../rollups/count-cards.ts';
import type { Window } from '../rollups/spans.ts';
import { type Rows, sql } from '../sql.ts';
import { spansIn, stepOf } from './window-sql.ts';

export type StepCount = { step: number } & Pick<FleetRollup, 'measure' | 'bin' | 'count' | 'ms'>;

/** Reads the rollups of the fleets that the reader may see, summed for each step, measure and bin. */
export async function readStepCounts(
  db: Database,
  grant: Grant,
  window: Window,
  measures: readonly FleetRollup['measure'][],
): Promise<StepCount[]> {
  // OFFSET 0 stops the planner from flattening the subquery, so it looks up each span and reads no other
  // fleet's rows.
  const summed: Rows<StepCount> = sql`
    SELECT ${stepOf(window, sql`spans.start`)} AS step, measure, bin, sum(count) AS count, sum(ms) AS ms
    FROM ${spansIn(window)}, LATERAL (
      SELECT * FROM fleet_rollups WHERE span = ${window.span} AND start = spans.start
        AND scope = ANY(${scopesOf(grant)}::text[]) AND measure = ANY(${measures}::text[]) OFFSET 0
    ) rollup GROUP BY 1, 2, 3 ORDER BY bin`;
  const [counts] = await selectWithTimeLimit(db, summed);
  return counts;
}
