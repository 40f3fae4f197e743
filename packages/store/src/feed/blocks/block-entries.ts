import { SORTS } from '@agent-center/contracts';
import { iso, type Rows, sql, type Sql } from '../../sql.ts';
import { arrayText, table } from '../../table.ts';
import { byTimeAndId, endOf, isListedAfter, type SortKey, sortKeyOf, startOf } from '../card-order.ts';
import { type CardQuery, hasWantedCause } from '../card-query.ts';

/** The matches of one rank in one block. */
export interface Lookup {
  block: number;
  rank: number;
  places: number[];
}

/**
 * The last fire of a block's first card that can still be listed, oldest first. Most blocks have an old card that
 * somebody has triaged lately, so by their oldest cards they would all have to be read for every page.
 */
function oldestAhead({ after, time, since }: CardQuery): Sql {
  // A card's last fire is the latest of its times, but for that of its archiving.
  const start = after?.last_seen_at ?? (time === 'archived_at' ? undefined : since) ?? '-infinity';
  return sql`CASE WHEN oldest_at >= ${start}::timestamp OR newest_at < ${start}::timestamp THEN oldest_at
    ELSE times[width_bucket(${start}::timestamp - interval '1 ms', times) + 1] END`;
}

/** None of a block's cards that are still to be listed comes before the first time and id, or after the last. */
export function boundsOf(query: CardQuery): Sql {
  switch (query.order) {
    case 'archived':
      return sql`archived_to AS at, highest_id AS id, archived_from AS last_at, lowest_id AS last_id`;
    case 'waking':
      return sql`waking_from AS at, lowest_id AS id, waking_to AS last_at, highest_id AS last_id`;
    case 'oldest':
      return sql`${oldestAhead(query)} AS at, lowest_id AS id, newest_at AS last_at, highest_id AS last_id`;
    default:
      return sql`newest_at AS at, newest_id AS id, oldest_at AS last_at, 0 AS last_id`;
  }
}

const LOOKUP_COLUMNS = {
  block: 'bigint',
  rank: 'int',
  places: ['int[]', ({ places }: Lookup) => arrayText(places)],
} as const;

/** A block's places are in the order of `last_seen_at`, so a binary search finds those that are left. */
function byLastSeen(lookups: readonly Lookup[], query: CardQuery, last?: SortKey): Rows<SortKey> {
  const { after, order, limit } = query;
  const { isAscending } = SORTS[order];
  const from = after && sortKeyOf(order, after);
  const rows = table(lookups, {
    ...LOOKUP_COLUMNS,
    places: ['int[]', ({ places }) => arrayText(isAscending ? places.toReversed() : places)],
    from_time: ['timestamp', ({ rank }) => (rank === from?.rank ? from.at : startOf(order))],
    from_id: ['bigint', () => from?.id ?? 0],
    to_time: ['timestamp', ({ rank }) => (rank === last?.rank ? last.at : endOf(order))],
  });
  const [earliest, latest] = isAscending
    ? [sql`l.from_time`, sql`l.to_time`]
    : [sql`l.to_time`, sql`l.from_time`];
  // Taking a slice reads a stored array once. Without it, each subscript would read all of it again.
  return sql`
    SELECT l.rank, ${iso('c.at')} AS at, c.id FROM ${rows} l, LATERAL (
      SELECT versions[:] AS versions,
        CASE WHEN oldest_at >= ${earliest} THEN 0 ELSE width_bucket(${earliest} - interval '1 ms', times) END + 1 AS first,
        CASE WHEN newest_at <= ${latest} THEN length(live) ELSE width_bucket(${latest}, times) END AS last
      FROM card_blocks WHERE last_version = l.block OFFSET 0
    ) b, LATERAL (
      SELECT c.* FROM unnest(l.places) WITH ORDINALITY AS p(place, turn),
      LATERAL (SELECT id, last_seen_at AS at, cause FROM cards WHERE version = b.versions[p.place] LIMIT 1) c
      WHERE p.place BETWEEN b.first AND b.last AND ${isListedAfter(order, sql`c.at, c.id`, sql`l.from_time, l.from_id`)}
        AND ${hasWantedCause(query)}
      ORDER BY p.turn LIMIT ${limit}
    ) c ORDER BY l.rank DESC, ${byTimeAndId(order, 'c')} LIMIT ${limit}`;
}

/** The matches are sorted by what their blocks have stored, and only the first few are looked up among the cards. */
function byStateTime(lookups: readonly Lookup[], query: CardQuery, last?: SortKey): Rows<SortKey> {
  const { after, order, limit } = query;
  const from = after ? sortKeyOf(order, after) : { at: startOf(order), id: 0 };
  const entry = sql`b.state_times[place], b.ids[place]`;
  const pairOf = ({ at, id }: Omit<SortKey, 'rank'>): Sql => sql`${at}::timestamp, ${id}::bigint`;
  return sql`
    SELECT 0 AS rank, ${iso('e.at')} AS at, c.id FROM (
      SELECT * FROM (
        SELECT b.state_times[place] AS at, b.ids[place] AS id, b.versions[place] AS version
        FROM ${table(lookups, LOOKUP_COLUMNS)} l, LATERAL (
          SELECT versions[:] AS versions, ids[:] AS ids, state_times[:] AS state_times
          FROM card_blocks WHERE last_version = l.block OFFSET 0
        ) b, unnest(l.places) AS place
        WHERE ${isListedAfter(order, entry, pairOf(from))}
          AND ${last ? isListedAfter(order, pairOf(last), entry) : sql`true`}
      ) e ORDER BY ${byTimeAndId(order, 'e')} OFFSET 0
    ) e, LATERAL (SELECT id, cause FROM cards WHERE version = e.version LIMIT 1) c
    WHERE ${hasWantedCause(query)} ORDER BY ${byTimeAndId(order, 'e')} LIMIT ${limit}`;
}

/** The first `limit` cards of the lookups that have not changed since, and lie between `after` and `last`. */
export function cardsAt(lookups: readonly Lookup[], query: CardQuery, last?: SortKey): Rows<SortKey> {
  return SORTS[query.order].state ? byStateTime(lookups, query, last) : byLastSeen(lookups, query, last);
}
