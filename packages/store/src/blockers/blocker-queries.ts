import type { CardPeriod } from '@agent-center/contracts';
import { cardInPeriod, inPeriod } from '../period.ts';
import { iso, raw, type Rows, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import type { Part } from './parts.ts';

/** The columns of a `WaitingAsk`, from the card `c`. */
export const WAITING_COLUMNS: Sql = sql`
  c.id::text, c.cause, c.fleet, c.agent_id, c.version, c.counted_bucket, ${iso('c.last_seen_at')} AS last_seen_at`;

/** The card `c` of the waiting ask `w`. */
export const CARD_OF_ASK: Sql = sql`LATERAL (SELECT * FROM cards WHERE id = w.card_id LIMIT 1) c`;

/**
 * Whether the waiting ask `w` of the part `p`, with its card `c`, is in the period. What follows from that for `p`
 * and `w` is spelt out, so that Postgres can pass over whole parts and need not read each card.
 */
export function askInPeriod(period: CardPeriod): Sql {
  const waiting = period.time === 'waiting_since' ? period : {};
  return sql`${inPeriod({ since: period.since }, 'p.last_seen_at')} AND ${inPeriod(waiting, 'w.waiting_since')}
    AND ${cardInPeriod(period)}`;
}

/** Whether any ask waits on the cause in `column`. */
export function hasWaitingAsks(column: string): Sql {
  return raw(`EXISTS (SELECT FROM waiting_asks WHERE cause = ${column} OFFSET 0)`);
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
