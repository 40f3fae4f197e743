import { CARD_TIMES } from '@agent-center/contracts';
import { raw, sql, type Sql } from '../../sql.ts';
import { arrayText } from '../../table.ts';
import { bitAt, BITMAP, BLOCK_SIZE, VALUES_OF_CARD } from './bitmaps.ts';
import { INSERT_TIMES } from './block-times.ts';

/** The lowest and the highest of the cards' times. If no card has one, the range is empty. */
const rangeOf = (time: Sql): Sql =>
  sql`coalesce(min(${time}), 'infinity'), coalesce(max(${time}), '-infinity')`;

/**
 * Writes one block, of the first cards whose versions are in this range. Changes commit in the order of their
 * versions, so no card can enter the block's own range later.
 */
export function insertBlock(firstVersion: number, lastVersion: number): Sql {
  return sql`
    WITH entries AS MATERIALIZED (
      SELECT *, row_number() OVER (ORDER BY last_seen_at, id)::int AS place FROM (
        SELECT id, version, ${raw(CARD_TIMES.join())}, snoozed_until, ${VALUES_OF_CARD} AS card_values FROM cards c
        WHERE version BETWEEN ${firstVersion} AND ${lastVersion} ORDER BY version LIMIT ${BLOCK_SIZE}
      ) c
    ), block AS (
      INSERT INTO card_blocks (last_version, first_version, oldest_at, newest_at, newest_id, live_count, live, versions, times,
        ids, state_times, archived_from, archived_to, waking_from, waking_to, lowest_id, highest_id, has_owners, has_times)
      SELECT max(version), min(version), min(last_seen_at), max(last_seen_at), (array_agg(id ORDER BY place DESC))[1],
        count(*), repeat('1', count(*)::int)::${BITMAP}, array_agg(version ORDER BY place), array_agg(last_seen_at ORDER BY place),
        array_agg(id ORDER BY place), array_agg(coalesce(archived_at, snoozed_until, last_seen_at) ORDER BY place),
        ${rangeOf(sql`archived_at`)}, ${rangeOf(sql`snoozed_until`)}, min(id), max(id), true, true
      FROM entries HAVING count(*) > 0 RETURNING last_version
    ), sorted_times AS (${INSERT_TIMES})
    INSERT INTO card_bitmaps (block, value, skipped, bits)
    SELECT (SELECT last_version FROM block), value, min(place) - 1,
      substring(bit_or(${bitAt(sql`place`)}) FROM min(place) FOR max(place) - min(place) + 1)
    FROM entries, unnest(card_values) AS value WHERE value IS NOT NULL GROUP BY value`;
}

export function deleteBlocks(blocks: readonly number[]): Sql[] {
  return [
    sql`DELETE FROM card_blocks WHERE last_version = ANY(${arrayText(blocks)}::bigint[])`,
    sql`DELETE FROM card_bitmaps WHERE block = ANY(${arrayText(blocks)}::bigint[])`,
  ];
}

/** Strikes out the cards that have changed or gone. Lists are right without this, but would look each one up. */
export function markLiveCards(blocks: readonly number[]): Sql {
  return sql`
    UPDATE card_blocks b SET (live, live_count) = (
      SELECT coalesce(bit_or(${bitAt(sql`place`)}), B''::${BITMAP}), count(*)
      FROM unnest(b.versions) WITH ORDINALITY AS entry(version, place),
      LATERAL (SELECT FROM cards WHERE version = entry.version LIMIT 1) card
    ) WHERE last_version = ANY(${arrayText(blocks)}::bigint[])`;
}
