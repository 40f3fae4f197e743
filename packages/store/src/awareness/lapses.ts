import type { Database } from '../database.ts';
import { iso, type Rows, select, sql } from '../sql.ts';
import { changeSignals } from './change-signals.ts';
import { lapseOf } from './stored-signal.ts';

const CHUNK = 500;
const CAN_LAPSE = sql`s.status IN ('current', 'claimed') AND s.expires_at IS NOT NULL`;

/** When the next state expires or the next claim lapses. */
export async function nextLapse(db: Database): Promise<Date | undefined> {
  const query: Rows<{ at: string | null }> =
    sql`SELECT ${iso('min(s.expires_at)')} AS at FROM signals s WHERE ${CAN_LAPSE}`;
  const [[next]] = await select(db, query);
  return next?.at ? new Date(next.at) : undefined;
}

/** Makes some of those that are due into changes, which is what makes them news. */
export function recordLapses(db: Database): Promise<void> {
  return changeSignals(db, async (change) => {
    const { draft } = change;
    const due = sql`${CAN_LAPSE} AND s.expires_at <= ${draft.now}::timestamp ORDER BY s.expires_at LIMIT ${CHUNK}`;
    for (const signal of await change.loadSignals(due))
      draft.change(signal, lapseOf(signal, draft.now) ?? {});
  });
}
