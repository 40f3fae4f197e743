import {
  CARD_TIMES,
  type Filter,
  NO_OWNER,
  type Order,
  SORTS,
  type State,
  tagKey,
  timeConditionsOf,
} from '@agent-center/contracts';
import { type Grant, granted } from '../grant.ts';
import { cardInPeriod } from '../period.ts';
import { join, raw, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { bucketNumber, BUCKETS, type ListBucket } from './buckets.ts';
import {
  byTimeAndId,
  isListedAfter,
  type Position,
  rankOf,
  sortKeyOf,
  startOf,
  timeOf,
} from './card-order.ts';

/** Its `owner` is a name in full, or `NO_OWNER`. */
export interface CardFilter extends Omit<Filter, 'archived' | 'snoozed' | 'state'> {
  states: readonly State[];
  /** Cards with these causes are passed over. */
  except_cause?: readonly string[];
}

export interface CardQuery extends CardFilter {
  order: Order;
  limit: number;
  after?: Position;
}

export function bucketsMatching({ states, category, priority, unread }: CardFilter): ListBucket[] {
  return BUCKETS.filter(
    (bucket) =>
      states.includes(bucket.state) &&
      bucket.category === (category ?? bucket.category) &&
      bucket.priority === (priority ?? bucket.priority) &&
      (bucket.unread || !unread),
  );
}

/** Where the list begins. Postgres enters an index at one bound alone, so this has to take in the period's. */
function startTimeOf(query: CardQuery): string {
  const { time, isAscending } = SORTS[query.order];
  const period = timeConditionsOf(query).find((condition) => condition.time === time);
  return (isAscending ? period?.since : period?.until) ?? startOf(query.order);
}

/** The buckets `s` that can hold a match, each with its rank in the order and the place to go on from. */
export function bucketsFor(query: CardQuery): Sql {
  const { order, after } = query;
  const reached = after ? rankOf(order, after.priority) : Infinity;
  const ahead = bucketsMatching(query).filter((bucket) => rankOf(order, bucket.priority) <= reached);
  const buckets = ahead.map((bucket) => {
    const rank = rankOf(order, bucket.priority);
    const from = after && rank === reached ? sortKeyOf(order, after) : { at: startTimeOf(query), id: 0 };
    return { ...bucket, shelf: bucketNumber(bucket), rank, from_time: from.at, from_id: from.id };
  });
  const columns = {
    shelf: 'smallint',
    priority: 'text',
    rank: 'int',
    from_time: 'timestamp',
    from_id: 'bigint',
  };
  return sql`${table(buckets, columns)} s`;
}

/** Whether the card `c` is in the bucket `s`, and is still to be listed. */
export function inBucket(order: Order): Sql {
  const isAhead = isListedAfter(order, sql`${timeOf(order)}, c.id`, sql`s.from_time, s.from_id`);
  // The index of a state's own order is partial, and Postgres uses it only if the query repeats its condition.
  const isIndexed = SORTS[order].state ? sql`${timeOf(order)} IS NOT NULL` : sql`true`;
  return sql`c.shelf = s.shelf AND ${isAhead} AND ${isIndexed}`;
}

export function hasWantedCause({ except_cause }: CardFilter): Sql {
  return except_cause ? sql`coalesce(c.cause, '') <> ALL(${arrayText(except_cause)}::text[])` : sql`true`;
}

/** What the card `c` must meet, apart from its bucket, its tags and its text. */
export function conditionsFor(grant: Grant, query: CardFilter): Sql[] {
  const { fleet, agent, type, source_app, owner } = query;
  const conditions = [
    fleet ? sql`c.fleet = ${fleet}` : granted(grant, 'c.fleet'),
    cardInPeriod(query),
    hasWantedCause(query),
  ];
  if (agent) conditions.push(sql`c.agent_id = (SELECT id FROM agents WHERE slug = ${agent})`);
  if (type) conditions.push(sql`c.type = ${type}`);
  if (source_app) conditions.push(sql`c.source_app = ${source_app}`);
  if (owner) conditions.push(owner === NO_OWNER ? sql`c.owner IS NULL` : sql`c.owner = ${owner}`);
  return conditions;
}

/** The first page of the cards `c` in the buckets `s` that `from` gives, as `id`, `at`, `rank` and `priority`. */
export function firstOf(from: Sql, { order, limit }: CardQuery): Sql {
  return sql`
    SELECT c.id, c.at, s.rank, s.priority FROM ${from}
    ORDER BY s.rank DESC, ${byTimeAndId(order, 'c')} LIMIT ${limit}`;
}

export function withIds(ids: readonly (number | string)[]): Sql {
  return sql`WHERE id = ANY(${arrayText(ids)}::bigint[])`;
}

/** The first page of the cards that `chosen` selects, which are checked against the filters one by one. */
export function firstAmong(chosen: Sql, grant: Grant, query: CardQuery): Sql {
  const conditions = conditionsFor(grant, query);
  if (query.tag) conditions.push(sql`${tagKey(query.tag)} = ANY(c.tag_keys)`);
  // OFFSET keeps the planner from reading a filter's whole index in place of the few chosen cards.
  const matching = sql`
    SELECT c.*, ${timeOf(query.order)} AS at FROM (
      SELECT id, ${raw(CARD_TIMES.join())}, snoozed_until, shelf, fleet, agent_id, type, source_app, tag_keys, cause, owner
      FROM cards c ${chosen} OFFSET 0
    ) c WHERE ${join(conditions, ' AND ')}`;
  return firstOf(sql`(${matching}) c JOIN ${bucketsFor(query)} ON ${inBucket(query.order)}`, query);
}
