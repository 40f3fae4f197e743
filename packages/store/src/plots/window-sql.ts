import type { Window } from '../rollups/spans.ts';
import { sql, type Sql } from '../sql.ts';

/** The start of each span in the window, as `spans(start)`. */
export function spansIn({ span, from, to }: Window): Sql {
  return sql`generate_series(${from}::timestamp, ${to}::timestamp, make_interval(mins => ${span})) AS spans(start)`;
}

/** Which of the window's steps holds a time, from 0. */
export function stepOf({ step, from }: Window, time: Sql): Sql {
  return sql`floor(date_part('epoch', ${time} - ${from}::timestamp) / ${step * 60}::int)::int`;
}
