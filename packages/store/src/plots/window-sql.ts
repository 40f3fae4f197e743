import type { NoiseRollup } from '../rollups/count-cards.ts';
import type { SpanRange, Window } from '../rollups/spans.ts';
import { sql, type Sql } from '../sql.ts';

/** The start of each span in the window, as `spans(start)`. */
export function spansIn({ span, from, to }: SpanRange): Sql {
  return sql`generate_series(${from}::timestamp, ${to}::timestamp, make_interval(mins => ${span})) AS spans(start)`;
}

/** The index of the window's step that holds a time, counting from 0. */
export function stepOf({ step, from }: Window, time: Sql): Sql {
  return sql`floor(date_part('epoch', ${time} - ${from}::timestamp) / ${step * 60}::int)::int`;
}

/**
 * One agent's or group's rollups in the window. OFFSET 0 makes the planner look them up by key. Without it,
 * it may use the index on time and read everyone's.
 */
export function noiseOf(kind: NoiseRollup['kind'], key: Sql, { span, from, to }: SpanRange): Sql {
  return sql`(SELECT * FROM noise_rollups n WHERE n.kind = ${kind} AND n.key = ${key} OFFSET 0) noise
    WHERE span = ${span} AND start BETWEEN ${from}::timestamp AND ${to}::timestamp`;
}
