import type { Database } from '../database.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { arrayText } from '../table.ts';

const CHUNK = 500;

/** A place in the index of an agent's runs. */
interface RunPlace {
  state: string;
  at: string;
  id: string;
}

/** Some of an agent's runs that are not in its fleet. */
export interface StrayRuns {
  /** The agent's, when they were found. */
  fleet: string;
  runs: (RunPlace & { fleet: string })[];
  /** Where to look next. A run that changes state can slip behind that place, so the last look is from the start. */
  next?: RunPlace;
  areAll: boolean;
}

/** Backwards, the index has the current runs first. */
function straysOf(agentId: string, fleet: string, after: RunPlace | null): Rows<StrayRuns['runs'][number]> {
  const isAfter = after
    ? sql`(r.state, r.state_since, r.id) < (${after.state}::text, ${after.at}::timestamp, ${after.id}::bigint)`
    : sql`true`;
  return sql`
    SELECT r.state, ${iso('r.state_since')} AS at, r.id::text, r.fleet FROM runs r
    WHERE r.agent_id = ANY(ARRAY[${agentId}::uuid]) AND r.fleet <> ${fleet} AND ${isAfter}
    ORDER BY r.agent_id DESC, r.state DESC, r.state_since DESC, r.id DESC LIMIT ${CHUNK}`;
}

/** It takes no lock, since it may pass all of the agent's runs. It is undefined if no change is pending. */
export async function findStrayRuns(db: Database, agentId: string): Promise<StrayRuns | undefined> {
  const progress: Rows<{ fleet: string; after: RunPlace | null }> = sql`
    SELECT a.fleet, p.position->'run' AS after
    FROM agents a JOIN agent_changes p ON p.agent_id = a.id WHERE a.id = ${agentId}::uuid`;
  const [[move]] = await select(db, progress);
  if (!move) return undefined;
  const { fleet, after } = move;
  const [runs] = await select(db, straysOf(agentId, fleet, after));
  const next = runs[CHUNK - 1];
  return { fleet, runs, next, areAll: !after && !next };
}

/** Call it under the agent's lock, if the agent is still in the same fleet. */
export function moveRuns(feed: FeedChange, { runs, fleet }: StrayRuns): void {
  if (runs.length === 0) return;
  for (const run of runs) feed.runs.changedFleets.add(run.fleet).add(fleet);
  feed.writes.push(
    sql`UPDATE runs SET fleet = ${fleet} WHERE id = ANY(${arrayText(runs.map(({ id }) => id))}::bigint[])`,
  );
}

/** A replica of an older release ends a move once the cards have followed. This starts such moves again. */
export async function resumeRunMoves(db: Database, movedSince: Date, now: Date): Promise<void> {
  await db.$executeRaw`
    INSERT INTO agent_changes (agent_id, by, is_renamed, due_at)
    SELECT a.id, 'admin', false, ${now.toISOString()}::timestamp FROM agents a
    WHERE a.moved_at >= ${movedSince.toISOString()}::timestamp
      AND EXISTS (SELECT FROM runs WHERE agent_id = a.id AND fleet <> a.fleet OFFSET 0)
    ON CONFLICT (agent_id) DO NOTHING`;
}
