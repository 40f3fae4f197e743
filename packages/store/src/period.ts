import { type CardPeriod, type LogQuery, type Period, timeConditionsOf } from '@agent-center/contracts';
import { join, raw, sql, type Sql } from './sql.ts';

/** Whether the time in the column lies in the period. */
export function inPeriod({ since, until }: Period, column: string): Sql {
  const hasBegun = since ? sql`${raw(column)} >= ${since}::timestamp` : sql`true`;
  const hasNotEnded = until ? sql`${raw(column)} < ${until}::timestamp` : sql`true`;
  return sql`(${hasBegun} AND ${hasNotEnded})`;
}

/** Whether the card `c` is in the period. */
export function cardInPeriod(period: CardPeriod): Sql {
  const conditions = timeConditionsOf(period).map((each) => inPeriod(each, `c.${each.time}`));
  return conditions.length > 0 ? join(conditions, ' AND ') : sql`true`;
}

/** For each order of a log: how to sort it, and how a key compares with those that are listed before it. */
export const LOG_ORDERS: Record<LogQuery['order'], { direction: Sql; follows: Sql }> = {
  newest: { direction: raw('DESC'), follows: raw('<') },
  oldest: { direction: raw('ASC'), follows: raw('>') },
};
