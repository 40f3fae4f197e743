import type { NoiseRollup } from '../rollups/count-cards.ts';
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

/** One agent's or group's rows in the window. OFFSET keeps the planner from reading everyone's by their time. */
export function noiseOf(kind: NoiseRollup['kind'], key: Sql, { span, from, to }: Window): Sql {
  return sql`(SELECT * FROM noise_rollups n WHERE n.kind = ${kind} AND n.key = ${key} OFFSET 0) noise
    WHERE span = ${span} AND start BETWEEN ${from}::timestamp AND ${to}::timestamp`;
}
