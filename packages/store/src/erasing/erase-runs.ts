import { changeFeed } from '../feed/change-feed.ts';
import { type Grant, granted } from '../grant.ts';
import { raw, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { columnsOf } from './columns.ts';
import { asDocument, eraseRows, type Pass, walkCandidates } from './erase-rows.ts';

const COLUMNS = columnsOf('runs');

interface RunRow {
  id: string;
  agent_id: string;
  fleet: string;
  /** @neverNull It is made of the run's searched columns. */
  texts: object;
}

function runsWhere(condition: Sql): Rows<RunRow> {
  const texts = raw(COLUMNS.map((name) => `'${name}', r.${name}`).join());
  return sql`SELECT r.id::text, r.agent_id, r.fleet, json_build_object(${texts}) AS texts FROM runs r WHERE ${condition}`;
}

/** Those of the runs that hold the text, without it. */
function erasedAmong({ eraser }: Pass, runs: readonly RunRow[]): RunRow[] {
  return runs.flatMap((run) => {
    const texts = eraser.fromDocument(run.texts);
    return texts === run.texts ? [] : { ...run, texts };
  });
}

/** A message that was erased in the queue may have started a run with the new `run_id` already. */
function saveTexts(runs: readonly RunRow[]): Sql {
  const sent = table(runs, { id: 'bigint', texts: ['json', ({ texts }) => JSON.stringify(texts)] });
  const others = COLUMNS.filter((name) => name !== 'run_id').map(
    (name) => `${name} = sent.texts->>'${name}'`,
  );
  return sql`
    UPDATE runs r SET ${raw(others.join())}, run_id = (sent.texts->>'run_id') || CASE WHEN EXISTS (
      SELECT FROM runs WHERE run_id = sent.texts->>'run_id' AND agent_id = r.agent_id AND id <> r.id
    ) THEN ' (' || r.id || ')' ELSE '' END
    FROM ${sent} sent WHERE r.id = sent.id`;
}

/** A writer reads a run and writes it back, so this takes the same lock. */
export function eraseRuns(pass: Pass): Promise<void> {
  const { db, findings, grant } = pass;
  return walkCandidates(pass, 'runs', granted(grant, 'r.fleet'), async (isCandidate) => {
    const found = erasedAmong(pass, (await select(db, runsWhere(isCandidate)))[0]);
    findings.counts.runs += found.length;
    if (pass.isPreview || found.length === 0) return;
    const isFound = sql`r.id = ANY(${arrayText(found.map(({ id }) => id))}::bigint[])`;
    await changeFeed(db, { agentIds: found.map(({ agent_id }) => agent_id) }, async (feed) => {
      const erased = erasedAmong(pass, (await feed.read(runsWhere(isFound)))[0]);
      for (const { fleet } of erased) feed.runs.changedFleets.add(fleet);
      if (erased.length > 0) feed.writes.push(saveTexts(erased));
    });
  });
}

const ofRun = (grant: Grant): Sql =>
  grant === 'all'
    ? sql`true`
    : sql`EXISTS (SELECT FROM runs WHERE id = r.run AND ${granted(grant, 'fleet')} OFFSET 0)`;

/** Only a change of state has words of its own. The other steps show those of an occurrence. */
export function eraseRunSteps(pass: Pass): Promise<void> {
  const { db, findings, grant } = pass;
  return eraseRows<{ run: number }>(pass, 'run_steps', {
    inScope: ofRun(grant),
    edit: asDocument(pass, 'run_steps'),
    async onFound(steps) {
      findings.counts.other += steps.length;
      const fleets: Rows<{ fleet: string }> = sql`
        SELECT DISTINCT fleet FROM runs WHERE id = ANY(${arrayText(steps.map(({ run }) => run))}::bigint[])`;
      for (const { fleet } of (await select(db, fleets))[0]) findings.changedFleets.add(fleet);
    },
  });
}
