import type { Transaction } from './database.ts';
import { sql, type Sql } from './sql.ts';

type ClockName = 'feed' | 'agents';

/**
 * Waits for the writers ahead and returns the clock's reading. It is a statement of its own, so that
 * the next one sees all that they committed.
 */
export async function lockClock(tx: Transaction, name: ClockName): Promise<number> {
  const [{ version }] = await tx.$queryRaw<[{ version: bigint }]>`
    SELECT version,
      -- A frozen process must not hold up every other writer.
      set_config('idle_in_transaction_session_timeout', '8s', true),
      set_config('jit', 'off', true)
    FROM clocks WHERE name = ${name} FOR UPDATE`;
  return Number(version);
}

export function setClock(name: ClockName, version: number): Sql {
  return sql`UPDATE clocks SET version = ${version} WHERE name = ${name}`;
}
