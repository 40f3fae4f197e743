import type { StoredRun } from '@agent-center/contracts';
import { iso, join, raw, type Rows, sql, type Sql } from '../sql.ts';
import { type Column, table } from '../table.ts';

// How a `StoredRun` is read from the `runs` table and written to it.

const flag = (name: 'has_open_ask' | 'is_overdue'): Column<StoredRun> => [
  'boolean',
  (run) => String(run[name]),
];

/** These never change. */
export const KEY_COLUMNS = { id: 'bigint', agent_id: 'uuid', run_id: 'text' };

/** Any event may change these. */
export const STATE_COLUMNS = {
  fleet: 'text',
  state: 'text',
  state_since: 'timestamp',
  started_at: 'timestamp',
  last_seen_at: 'timestamp',
  quiet_since: 'timestamp',
  expected_by: 'timestamp',
  check_at: 'timestamp',
  steps: 'bigint',
  has_open_ask: flag('has_open_ask'),
  is_overdue: flag('is_overdue'),
};

/** Only a report changes these. */
export const REPORTED_COLUMNS = {
  reported_state: 'text',
  reported_at: 'timestamp',
  expect_again_in: 'int',
  name: 'text',
  link: 'text',
  detail: 'text',
  folder: 'text',
  branch: 'text',
  terminal: 'text',
  terminal_link: 'text',
  input_tokens: 'bigint',
  output_tokens: 'bigint',
};

const COLUMNS: Record<keyof StoredRun, Column<StoredRun>> = {
  ...KEY_COLUMNS,
  ...STATE_COLUMNS,
  ...REPORTED_COLUMNS,
};

/** A `StoredRun`, from the run `r`. */
export const storedRunColumns: Sql = join(
  Object.entries(COLUMNS).map(([name, type]) => {
    const value = type === 'timestamp' ? iso(`r.${name}`) : raw(name === 'id' ? 'r.id::text' : `r.${name}`);
    return sql`${value} AS ${raw(name)}`;
  }),
);

/** The run `r` whose id is `wanted.id`. The order forces a lookup in the primary key, as in `runsNamed`. */
export const RUN_OF_ID: Sql = sql`
  LATERAL (SELECT * FROM runs WHERE id BETWEEN wanted.id AND wanted.id ORDER BY id LIMIT 1) r`;

export type RunKey = Pick<StoredRun, 'agent_id' | 'run_id'>;

/**
 * Asking for the next entry in the order of `runs_by_run_id` forces one lookup in that index for each run. Given an
 * equality, a plan that was made while the table was small can walk all of the agent's runs instead.
 */
export function runsNamed(keys: readonly RunKey[]): Rows<StoredRun> {
  const distinct = [...new Map(keys.map((key) => [key.agent_id + key.run_id, key])).values()];
  return sql`
    SELECT ${storedRunColumns} FROM ${table(distinct, { agent_id: 'uuid', run_id: 'text' })} wanted, LATERAL (
      SELECT * FROM runs WHERE (run_id, agent_id) >= (wanted.run_id, wanted.agent_id) ORDER BY run_id, agent_id LIMIT 1
    ) r WHERE r.run_id = wanted.run_id AND r.agent_id = wanted.agent_id`;
}
