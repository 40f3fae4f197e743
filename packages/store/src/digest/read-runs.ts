import { type Digest, DIGEST_LENGTH, type DigestRun } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { granted } from '../grant.ts';
import { inPeriod } from '../period.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import type { Scope } from './scope.ts';

export async function readEndedRuns(tx: Transaction, scope: Scope): Promise<Digest['runs']> {
  const { grant, paths } = scope;
  const states = sql`unnest('{failed,lost}'::text[]) s (state)`;
  const ofState = sql`
    FROM runs r WHERE r.state = s.state AND ${granted(grant, 'r.fleet')} AND ${inPeriod(scope, 'r.state_since')}`;
  const totals: Rows<{ /** @neverNull */ state: string; count: number }> = sql`
    SELECT s.state, total.count FROM ${states}, LATERAL (SELECT count(*) ${ofState}) total`;
  const latestFirst = sql`ORDER BY r.state_since DESC, r.id DESC LIMIT ${DIGEST_LENGTH}`;
  const latest: Rows<Omit<DigestRun, 'path'>> = sql`
    SELECT r.id::text, coalesce(r.name, r.run_id) AS title, r.detail, a.name AS agent_name, a.slug AS agent_slug, r.fleet,
      r.state, ${iso('r.state_since')} AS at
    FROM ${states}, LATERAL (SELECT * ${ofState} ${latestFirst}) r JOIN agents a ON a.id = r.agent_id ${latestFirst}`;
  const [counts, runs] = await select(tx, totals, latest);
  const countOf = (state: DigestRun['state']): Digest['runs']['lost'] => ({
    count: counts.find((each) => each.state === state)?.count ?? 0,
    path: paths.runs(state),
  });
  const items = runs.map((run) => ({ ...run, path: paths.run(run.id) }));
  return { failed: countOf('failed'), lost: countOf('lost'), items };
}
