import type { StoredRun } from '@agent-center/contracts';
import { raw, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto } from '../table.ts';
import { KEY_COLUMNS, REPORTED_COLUMNS, STATE_COLUMNS } from './run-columns.ts';
import type { RunChange, RunDraft } from './run-draft.ts';

const REPORTED = Object.keys(REPORTED_COLUMNS) as (keyof StoredRun)[];

/** A batch of posts alone sends half of the columns. */
function columnsFor(changes: readonly RunChange[]): typeof STATE_COLUMNS {
  const isReported = changes.some(({ before, after }) =>
    REPORTED.some((name) => after[name] !== (before?.[name] ?? null)),
  );
  return isReported ? { ...STATE_COLUMNS, ...REPORTED_COLUMNS } : STATE_COLUMNS;
}

const runsOf = (changes: readonly RunChange[]): StoredRun[] => changes.map(({ after }) => after);

function insertRuns(changes: readonly RunChange[]): Sql | undefined {
  if (changes.length === 0) return undefined;
  return insertInto('runs', runsOf(changes), { ...KEY_COLUMNS, ...columnsFor(changes) });
}

/** A conflict is always found by the primary key, whereas a join that was planned for a small table can scan it all. */
function updateRuns(changes: readonly RunChange[]): Sql | undefined {
  const insert = insertRuns(changes);
  const assignments = Object.keys(columnsFor(changes)).map((name) => `${name} = excluded.${name}`);
  return insert && sql`${insert} ON CONFLICT (id) DO UPDATE SET ${raw(assignments.join())}`;
}

function insertSteps(steps: RunDraft['steps']): Sql {
  return insertInto('run_steps', steps, {
    run: 'bigint',
    number: 'bigint',
    at: ['timestamp', ({ step }) => step.at],
    kind: ['text', ({ step }) => step.kind],
    card_id: ['bigint', ({ step }) => (step.kind === 'state' ? null : step.card_id)],
    occurrence: ['bigint', ({ step }) => (step.kind === 'state' ? null : step.occurrence)],
    state: ['text', ({ step }) => (step.kind === 'state' ? step.state : null)],
    detail: ['text', ({ step }) => (step.kind === 'state' ? step.detail : null)],
  });
}

export function saveRuns({ changes, steps }: RunDraft): (Sql | undefined)[] {
  if (changes.length === 0) return [];
  return [
    insertRuns(changes.filter(({ before }) => !before)),
    updateRuns(changes.filter(({ before }) => before)),
    insertSteps(steps),
  ];
}

/** It locks each fleet's row until the commit, in the order of their names so that two writers cannot deadlock. */
export function raiseRunRevisions(fleets: ReadonlySet<string>): Sql | undefined {
  if (fleets.size === 0) return undefined;
  return sql`
    INSERT INTO run_revisions SELECT fleet, 1 FROM unnest(${arrayText([...fleets])}::text[]) fleet ORDER BY fleet
    ON CONFLICT (fleet) DO UPDATE SET revision = run_revisions.revision + 1`;
}
