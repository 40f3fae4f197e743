import { isCurrent, type Run, RUN_STATES, type RunListQuery } from '@agent-center/contracts';
import type { Database } from '../../database.ts';
import { iso, type Queryable, type Rows, select, sql } from '../../sql.ts';
import { inSnapshot } from '../../time-limit.ts';
import { type RunScope, runsWhere } from './run-rows.ts';
import { patternFor } from './search-pattern.ts';
import { byPlace, isUpTo, type RunPlace, type RunWalk, walkRuns } from './walk-runs.ts';

/**
 * An index for searching would be written by every new run and every report. So one request of a search looks at
 * this many runs of each state at most, shared among the reader's fleets, and its cursor says where to go on.
 */
const SEARCH_SPAN = 25_000;
const MIN_SEARCH_SPAN = 1000;

export interface RunPosition extends RunPlace {
  section: number;
}

export type RunFilter = Omit<RunListQuery, 'agent' | 'fleet' | 'cursor'> & { after?: RunPosition };

export interface RunPage {
  items: Run[];
  next?: RunPosition;
}

type Section = Pick<RunWalk, 'states' | 'hasOpenAsk'>;

/** The parts of a list, each of which is in the order of time. An ask comes before a run that only says it waits. */
function sectionsOf({ order, state = [...RUN_STATES], current }: RunFilter): Section[] {
  const states = [...new Set(state)].filter((each) => current === undefined || isCurrent(each) === current);
  if (order !== 'waiting') return [{ states }];
  const waiting = states.filter((each) => each === 'waiting');
  return [
    { states: waiting, hasOpenAsk: true },
    { states: waiting, hasOpenAsk: false },
    { states: states.filter((each) => each !== 'waiting') },
  ];
}

/** Where a search has to stop for now. It is undefined if it can go to the end. */
async function findSearchEnd(tx: Queryable, walk: RunWalk): Promise<RunPlace | undefined> {
  const fleets = walk.grant === 'all' || walk.agentId ? 1 : walk.grant.length;
  const span = Math.max(MIN_SEARCH_SPAN, Math.floor(SEARCH_SPAN / fleets));
  const end: Rows<RunPlace> = sql`
    SELECT ${iso('r.state_since')} AS at, r.id::text FROM ${walkRuns(walk, sql`OFFSET ${span} LIMIT 1`)}
    ORDER BY ${byPlace(walk)} LIMIT 1`;
  return (await select(tx, end))[0][0];
}

async function readSection(
  tx: Queryable,
  walk: RunWalk,
  { limit, q }: Pick<RunFilter, 'limit' | 'q'>,
): Promise<{ runs: Run[]; end?: RunPlace }> {
  const end = q ? await findSearchEnd(tx, walk) : undefined;
  const text = sql`concat_ws(chr(10), r.name, r.run_id, r.detail, r.folder, r.branch)`;
  const conditions = [...(q ? [sql`${text} ~ ${patternFor(q)}`] : []), ...(end ? [isUpTo(walk, end)] : [])];
  const ids = sql`
    SELECT r.id FROM ${walkRuns(walk, sql`LIMIT ${limit}`, conditions)} ORDER BY ${byPlace(walk)} LIMIT ${limit}`;
  const [runs] = await select(
    tx,
    runsWhere(walk.grant, sql`r.id = ANY(ARRAY(${ids})) ORDER BY ${byPlace(walk)}`),
  );
  return { runs, end };
}

export async function listRuns(db: Database, scope: RunScope, filter: RunFilter): Promise<RunPage> {
  const { limit, q, since, until, after, order, run_id: runId } = filter;
  if (scope.grant.length === 0) return { items: [] };
  const common = { ...scope, since, until, runId, isOldestFirst: order === 'oldest' };

  return inSnapshot(db, async (tx) => {
    const items: Run[] = [];
    let last: RunPosition | undefined;
    for (const [section, part] of sectionsOf(filter).entries()) {
      if (part.states.length === 0 || section < (after?.section ?? 0)) continue;
      const walk = { ...common, ...part, after: section === after?.section ? after : undefined };
      // One more than fits shows whether there is a next page.
      const { runs, end } = await readSection(tx, walk, { q, limit: limit + 1 - items.length });
      for (const run of runs) {
        if (items.length === limit) return { items, next: last };
        items.push(run);
        last = { section, at: run.state_since, id: run.id };
      }
      if (end) return { items, next: { section, ...end } };
    }
    return { items };
  });
}
