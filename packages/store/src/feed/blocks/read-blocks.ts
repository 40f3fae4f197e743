import type { Order } from '@agent-center/contracts';
import type { Transaction } from '../../database.ts';
import type { Grant } from '../../grant.ts';
import { iso, join, type Rows, select, sql, type Sql } from '../../sql.ts';
import { table } from '../../table.ts';
import {
  byTimeAndId,
  compareSortKeys,
  isListedAfter,
  type Position,
  type SortKey,
  sortKeyOf,
} from '../card-order.ts';
import { type CardQuery, firstAmong } from '../card-query.ts';
import { BITMAP, placesIn, unwantedValues, wantedRanks, wantedValues } from './bitmaps.ts';
import { boundsOf, cardsAt, type Lookup } from './block-entries.ts';
import { mayMeetPeriod, periodBitmaps } from './block-times.ts';

/** With more cards than this in no block, as just after an upgrade, a walk of one index is the better bet. */
const MAX_UNINDEXED = 25_000;

/** How many blocks are fetched at first, which is enough for a page even if each has only one match. */
const FIRST_FETCH = 64;
/** A block's bitmap of a period costs more the more cards are in it, and then a few blocks fill a page. */
const FIRST_FETCH_IN_PERIOD = 8;

/** A block's matches of one rank. None of them is listed before this key. */
interface BlockMatches extends SortKey {
  block: number;
  /** A bitmap, in hexadecimal. */
  matches: string;
}

const UNINDEXED = sql`WHERE version > (SELECT coalesce(max(last_version), 0) FROM card_blocks)`;

/** Has a row if too many cards are in no block. */
function tooManyUnindexed(): Rows<object> {
  return sql`SELECT FROM cards ${UNINDEXED} ORDER BY version OFFSET ${MAX_UNINDEXED} LIMIT 1`;
}

/** Has a row if the query needs owners or times, and an older worker has written a block without them. */
function incompleteBlock({ owner, since, until }: CardQuery): Rows<object> {
  return sql`
    SELECT FROM card_blocks
    WHERE ${Boolean(owner)}::boolean AND NOT has_owners OR ${Boolean(since ?? until)}::boolean AND NOT has_times LIMIT 1`;
}

function unindexedMatches(grant: Grant, query: CardQuery): Rows<SortKey> {
  const chosen = sql`${UNINDEXED} ORDER BY version LIMIT ${MAX_UNINDEXED}`;
  return sql`SELECT rank, ${iso('at')} AS at, id FROM (${firstAmong(chosen, grant, query)}) page`;
}

const WHOLE_BITS = sql`bits::${BITMAP} >> skipped`;
const NO_BITS = sql`B''::${BITMAP}`;

/** The blocks in which some card has the query's values, in the list's order, with a bitmap of those cards. */
function blocksWithValues(grant: Grant, query: CardQuery): Sql {
  const [wanted, unwanted, { order }] = [wantedValues(grant, query), unwantedValues(query), query];
  const withAnyOf = (values: readonly string[]): Sql =>
    sql`bit_or(${WHOLE_BITS}) FILTER (WHERE value = ANY(${values}::text[]))`;
  const ofEachList = wanted.map(withAnyOf);
  if (unwanted.length > 0) ofEachList.push(sql`(~coalesce(${withAnyOf(unwanted)}, ${NO_BITS}))`);
  return sql`
    SELECT * FROM (
      SELECT block, ${boundsOf(query)}, matches & live AS matches FROM (
        SELECT block, ${join(ofEachList, ' & ')} AS matches
        FROM card_bitmaps WHERE value = ANY(${[...wanted.flat(), ...unwanted]}::text[]) AND ${mayMeetPeriod(query)}
        GROUP BY block
      ) m JOIN card_blocks ON last_version = block WHERE matches <> ${NO_BITS}
    ) b ORDER BY ${byTimeAndId(order, 'b')}`;
}

/** Whether the block `b` may have a card of the rank `r` that is still to be listed. */
function isAheadOf(order: Order, after: Position): Sql {
  const { rank, at, id } = sortKeyOf(order, after);
  const endsLater = isListedAfter(order, sql`b.last_at, b.last_id`, sql`${at}::timestamp, ${id}::bigint`);
  return sql`(r.rank < ${rank}::int OR ${endsLater})`;
}

function matchingBlocks(grant: Grant, query: CardQuery, offset: number, count: number): Rows<BlockMatches> {
  const ranks = wantedRanks(query);
  const { after, order } = query;
  const isAhead = after ? isAheadOf(order, after) : sql`true`;
  const inOrder = byTimeAndId(order, 'b');
  const ofRank =
    order === 'priority'
      ? sql`matches & (SELECT ${WHOLE_BITS} FROM card_bitmaps WHERE value = r.value AND block = b.block)`
      : sql`matches`;
  // The blocks are sorted before their bitmaps are made, so that only those up to the limit are.
  // A period's bitmaps cost most, so a block with no card of the rank is left out before them.
  // The first four bytes of a bit string's binary form are its length.
  return sql`
    WITH blocks AS MATERIALIZED (${blocksWithValues(grant, query)})
    SELECT r.rank, ${iso('b.at')} AS at, b.id, block, encode(substr(bit_send(matches), 5), 'hex') AS matches
    FROM (SELECT * FROM ${table(ranks, { rank: 'int', value: 'text' })} r ORDER BY rank DESC) r, LATERAL (
      SELECT * FROM (
        SELECT block, at, id, ${join([sql`matches`, ...periodBitmaps(query)], ' & ')} AS matches FROM (
          SELECT block, at, id, ${ofRank} AS matches
          FROM (SELECT * FROM blocks b WHERE ${isAhead} ORDER BY ${inOrder} OFFSET 0) b
          ORDER BY ${inOrder} OFFSET 0
        ) b WHERE matches <> ${NO_BITS} ORDER BY ${inOrder} OFFSET 0
      ) b WHERE matches <> ${NO_BITS} ORDER BY ${inOrder} LIMIT ${offset + count}
    ) b ORDER BY r.rank DESC, ${inOrder} OFFSET ${offset} LIMIT ${count}`;
}

/** Removes blocks from the front of `blocks`, until there are `count` matches to look up. */
function takeLookups(blocks: BlockMatches[], count: number, limit: number): Lookup[] {
  const lookups: Lookup[] = [];
  for (let taken = 0, next; taken < count && (next = blocks.shift());) {
    const places = placesIn(next.matches);
    lookups.push({ block: next.block, rank: next.rank, places });
    taken += Math.min(limit, places.length);
  }
  return lookups;
}

/**
 * The ids of the first page of the cards that meet the query's filters, or undefined if the blocks are too
 * far behind. Blocks can overlap in time, so it reads them until none is left that could change the page.
 */
export async function firstInBlocks(
  tx: Transaction,
  grant: Grant,
  query: CardQuery,
): Promise<number[] | undefined> {
  const { limit, since, until } = query;
  let asked = since || until ? FIRST_FETCH_IN_PERIOD : FIRST_FETCH;
  const compare = (a: SortKey, b: SortKey): number => compareSortKeys(query.order, a, b);
  const [[excess], [lacking], unindexed, blocks] = await select(
    tx,
    tooManyUnindexed(),
    incompleteBlock(query),
    unindexedMatches(grant, query),
    matchingBlocks(grant, query, 0, asked),
  );
  if (excess || lacking) return undefined;

  let page = unindexed.sort(compare);
  let fetched = blocks.length;
  for (let count = limit; ; count *= 2) {
    if (blocks.length === 0 && fetched === asked) {
      asked *= 8;
      blocks.push(...(await select(tx, matchingBlocks(grant, query, fetched, asked - fetched)))[0]);
      fetched += blocks.length;
    }
    const [next, last] = [blocks[0], page[limit - 1]];
    if (!next || (last && compare(last, next) <= 0)) break;
    const [found] = await select(tx, cardsAt(takeLookups(blocks, count, limit), query, last));
    page = [...page, ...found].sort(compare).slice(0, limit);
  }
  return page.map(({ id }) => id);
}
