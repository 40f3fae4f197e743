import type { Period, RunState } from '@agent-center/contracts';
import { granted } from '../../grant.ts';
import { inPeriod } from '../../period.ts';
import { empty, join, raw, sql, type Sql } from '../../sql.ts';
import { arrayText } from '../../table.ts';
import { isOfAgent, leadsWith, type RunScope } from './run-rows.ts';

/** A place in the order of `state_since` and id. */
export interface RunPlace {
  at: string;
  id: string;
}

export interface RunWalk extends RunScope, Period {
  states: RunState[];
  hasOpenAsk?: boolean;
  runId?: string;
  isOldestFirst: boolean;
  after?: RunPlace;
}

interface IndexChoice {
  /** The index's first column, unless that is the state. */
  column?: Sql;
  /** The values that it must have. */
  values: Sql;
  /** What the index leaves to be checked run by run. */
  rest: Sql[];
}

function chooseIndex(walk: RunWalk): IndexChoice {
  const { runId, agentId, grant } = walk;
  const isGranted = granted(grant, 'r.fleet');
  if (runId !== undefined)
    return { column: sql`r.run_id`, values: sql`ARRAY[${runId}::text]`, rest: [isGranted, isOfAgent(walk)] };
  if (agentId !== undefined)
    return { column: sql`r.agent_id`, values: sql`ARRAY[${agentId}::uuid]`, rest: [isGranted] };
  if (grant === 'all') return { values: sql`ARRAY[true]`, rest: [] };
  return { column: sql`r.fleet`, values: sql`${arrayText([...new Set(grant)])}::text[]`, rest: [] };
}

const directionOf = ({ isOldestFirst }: RunWalk): Sql => raw(isOldestFirst ? 'ASC' : 'DESC');

export function byPlace(walk: RunWalk): Sql {
  return sql`r.state_since ${directionOf(walk)}, r.id ${directionOf(walk)}`;
}

function compareTo(operator: Sql, { at, id }: RunPlace): Sql {
  return sql`(r.state_since, r.id) ${operator} (${at}::timestamp, ${id}::bigint)`;
}

export function isUpTo({ isOldestFirst }: RunWalk, place: RunPlace): Sql {
  return compareTo(raw(isOldestFirst ? '<=' : '>='), place);
}

function conditionsOf(walk: RunWalk): Sql[] {
  const { after, hasOpenAsk, isOldestFirst } = walk;
  return [
    inPeriod(walk, 'r.state_since'),
    after && compareTo(raw(isOldestFirst ? '>' : '<'), after),
    hasOpenAsk !== undefined && sql`r.has_open_ask = ${hasOpenAsk}::boolean`,
  ].filter((condition) => typeof condition === 'object');
}

/**
 * Rows `r` with an `id` and a `state_since`, for a FROM clause. An index has runs in order for one state and one
 * fleet only, so each such list is read by a scan of its own, from which `slice` takes some rows.
 */
export function walkRuns(walk: RunWalk, slice: Sql, others: readonly Sql[] = []): Sql {
  const { column, values, rest } = chooseIndex(walk);
  const hasKey = column ? leadsWith(column, sql`list.key`) : sql`true`;
  return sql`
    unnest(${arrayText(walk.states)}::text[]) wanted(state), unnest(${values}) list(key), LATERAL (
      SELECT r.id, r.state_since FROM runs r
      WHERE r.state = wanted.state AND ${join([hasKey, ...rest, ...conditionsOf(walk), ...others], ' AND ')}
      ORDER BY ${column ? sql`${column} ${directionOf(walk)},` : empty} ${byPlace(walk)} ${slice}
    ) r`;
}
