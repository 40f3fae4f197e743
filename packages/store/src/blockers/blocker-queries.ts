import { iso, raw, type Rows, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import type { Part } from './parts.ts';

/** The columns of a `WaitingAsk`, from the card `c`. */
export const WAITING_COLUMNS: Sql = sql`
  c.id::text, c.cause, c.fleet, c.agent_id, c.version, c.counted_bucket, ${iso('c.last_seen_at')} AS last_seen_at`;

/** A condition that the card `c` is a waiting ask with the cause in `column`. */
export function waitsOn(column: string): Sql {
  return raw(`c.cause = ${column} AND c.counted_bucket IS NOT NULL`);
}

export function causesTable(causes: readonly string[]): Sql {
  return sql`unnest(${arrayText([...new Set(causes)])}::text[]) wanted (cause)`;
}

/** `condition` is on the part `p`. */
export function partsOf(causes: readonly string[], condition: Sql = sql`true`): Rows<Part> {
  return sql`
    SELECT p.cause, p.fleet, p.id, p.first_version, p.version, ${iso('p.last_seen_at')} AS last_seen_at, p.cards,
      p.agents, p.unread, p.resolved, p.priorities
    FROM ${causesTable(causes)}, LATERAL (SELECT * FROM blocker_parts WHERE cause = wanted.cause OFFSET 0) p
    WHERE ${condition}`;
}
