import { CARD_TIMES, type CardPeriod, type TimeCondition, timeConditionsOf } from '@agent-center/contracts';
import { inPeriod } from '../../period.ts';
import { join, raw, sql, type Sql } from '../../sql.ts';
import { bitAt } from './bitmaps.ts';

// Every post would rewrite an index on a card's first fire, or on when it began to wait. So a block keeps its cards
// sorted by each time to which a period can apply. Two binary searches then find those that are in a period, and
// their bitmap is combined with those of the other filters.

/** Writes the sorted times of the cards `entries`, for the one row of `block`. */
export const INSERT_TIMES: Sql = sql`
  INSERT INTO card_block_times (block, field, earliest, latest, bits, times, places)
  SELECT (SELECT last_version FROM block), field - 1, min(at), max(at), bit_or(${bitAt(sql`place`)}),
    array_agg(at ORDER BY at, place), array_agg(place ORDER BY at, place)
  FROM entries, unnest(ARRAY[${raw(CARD_TIMES.join())}]) WITH ORDINALITY AS t (at, field)
  WHERE at IS NOT NULL GROUP BY field`;

/** The row `t` of each block whose range of that time meets the period. */
function rowsMeeting({ time, since, until }: TimeCondition): Sql {
  return sql`
    FROM card_block_times t WHERE t.field = ${CARD_TIMES.indexOf(time)}::smallint
      AND ${inPeriod({ since }, 't.latest')} AND ${inPeriod({ until }, 't.earliest')}`;
}

/** Whether the block in the column `block` may have a card in the period. It reads none of the sorted times. */
export function mayMeetPeriod(period: CardPeriod): Sql {
  const conditions = timeConditionsOf(period).map(
    (each) => sql`block IN (SELECT t.block ${rowsMeeting(each)})`,
  );
  return join([sql`true`, ...conditions], ' AND ');
}

/** Bitmaps that the cards of the block `b` must all be in to be in the period. One that would be empty is null. */
export function periodBitmaps(period: CardPeriod): Sql[] {
  const countBefore = (time: string): Sql => sql`width_bucket(${time}::timestamp - interval '1 ms', t.times)`;
  return timeConditionsOf(period).map((condition) => {
    const { since = '-infinity', until = 'infinity' } = condition;
    return sql`(
      SELECT CASE WHEN ${inPeriod(condition, 't.earliest')} AND ${inPeriod(condition, 't.latest')} THEN t.bits ELSE (
        SELECT bit_or(${bitAt(sql`place`)}) FROM unnest(t.places[${countBefore(since)} + 1 : ${countBefore(until)}]) AS place
      ) END ${rowsMeeting(condition)} AND t.block = b.block)`;
  });
}
