import type { Agent, Caller } from './actors.ts';
import { query } from './postgres.ts';

/** Reports a run, and returns its `id` and `run_id`. */
export const reported = async (agent: Agent, report: object) =>
  (await agent.ingest('/ingest/runs').send(report).expect(200)).body;

/** Every run that matches, through all the pages. */
export async function listedRuns(reader: Caller, filter: object = {}) {
  const runs = [];
  let cursor: string | undefined;
  do {
    const { body } = await reader.get('/runs', { ...filter, cursor }).expect(200);
    runs.push(...body.items);
    cursor = body.next_cursor ?? undefined;
  } while (cursor);
  return runs;
}

export const listedRunIds = async (reader: Caller, filter: object = {}) =>
  (await listedRuns(reader, filter)).map(({ run_id }) => run_id);

export const runDetail = async (reader: Caller, id: string, page: object = {}) =>
  (await reader.get(`/runs/${id}`, page).expect(200)).body;

/** Makes it as if all that the run has done so far had been `days` ago. */
export async function ageRun(databaseUrl: string, id: string, days: number) {
  await query(
    databaseUrl,
    `WITH steps AS (UPDATE run_steps SET at = at - $2::interval WHERE run = $1)
     UPDATE runs SET started_at = started_at - $2::interval, last_seen_at = last_seen_at - $2::interval,
       state_since = state_since - $2::interval WHERE id = $1`,
    [id, `${days} days`],
  );
}

/** Adds copies of a run, each a second older than the last. Their `run_id` is "copy-" and a number from 1. */
export async function copyRun(databaseUrl: string, id: string, copies: number) {
  await query(
    databaseUrl,
    `INSERT INTO runs SELECT copy.* FROM runs r, reserve_versions($2::int, 0) reserved, generate_series(1, $2::int) n,
     json_populate_record(r, json_build_object(
       'id', reserved + n, 'run_id', 'copy-' || n, 'state_since', r.state_since - n * interval '1 second')) copy
     WHERE r.id = $1`,
    [id, copies],
  );
}
