import assert from 'node:assert/strict';
import { query } from '../../support/postgres.ts';

/** An occurrence of a sender's group. Its title is the number of its post. */
export interface StoredFire {
  id: string;
  number: string;
  title: number;
  category: string;
  is_archived: boolean;
}

/** Two posts in three have a run. Runs change out of step with asks and resolves, so some share an ask or span two cards. */
export const runIdOf = (group: string, post: number): string | undefined =>
  post % 3 ? `${group}:${Math.floor(post / 8)}` : undefined;

/** An ask is open until activity follows it, or its card is archived. */
function openAsks(fires: StoredFire[]): StoredFire[] {
  const open = fires.filter(({ is_archived }) => !is_archived);
  return open.slice(open.findLastIndex(({ category }) => category !== 'attention') + 1);
}

/** Checks a group's runs against its stored occurrences, so it holds even if a store has lost some posts. */
export async function assertRunsMatchFires(
  databaseUrl: string,
  group: string,
  fires: StoredFire[],
): Promise<void> {
  const steps = await query(
    databaseUrl,
    `SELECT r.run_id, r.state, s.card_id, s.occurrence
     FROM runs r LEFT JOIN run_steps s ON s.run = r.id AND s.kind = 'post'
     WHERE starts_with(r.run_id, $1) ORDER BY s.card_id, s.occurrence`,
    [`${group}:`],
  );
  assert.deepEqual(
    steps.map(({ run_id, card_id, occurrence }) => [run_id, card_id, occurrence]),
    fires.map(({ title, id, number }) => [runIdOf(group, title), id, number]).filter(([run]) => run),
    `${group}: a post is not exactly one step of its run`,
  );
  assert.deepEqual(
    new Set(steps.filter(({ state }) => state === 'waiting').map(({ run_id }) => run_id)),
    new Set(openAsks(fires).flatMap(({ title }) => runIdOf(group, title) ?? [])),
    `${group}: the runs that wait are not those with an open ask`,
  );
}
