import {
  type Card,
  type Filter,
  type Order,
  PRIORITIES,
  type Priority,
  type State,
  tagKey,
} from '@agent-center/contracts';
import { type Grant, granted } from '../grant.ts';
import { iso, join, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { bucketNumber, BUCKETS } from './buckets.ts';

/** A card's place in either order. */
export type Position = Pick<Card, 'priority' | 'last_seen_at' | 'id'>;

export interface CardQuery extends Omit<Filter, 'archived' | 'snoozed'> {
  states: readonly State[];
  order: Order;
  limit: number;
  after?: Position;
  /** Cards with these causes are passed over. */
  except_cause?: readonly string[];
}

/** What comes before time in the query's order. Higher ranks are listed first. */
export function rankOf(order: Order, priority: Priority): number {
  return order === 'priority' ? PRIORITIES.indexOf(priority) : 0;
}

/** The buckets `s` that can hold a match, each with its rank in the order and the place to go on from. */
export function bucketsFor({ states, category, priority, unread, order, after }: CardQuery): Sql {
  const reached = after ? rankOf(order, after.priority) : Infinity;
  const buckets = BUCKETS.filter(
    (bucket) =>
      states.includes(bucket.state) &&
      bucket.category === (category ?? bucket.category) &&
      bucket.priority === (priority ?? bucket.priority) &&
      (bucket.unread || !unread) &&
      rankOf(order, bucket.priority) <= reached,
  ).map((bucket) => {
    const rank = rankOf(order, bucket.priority);
    const from = after && rank === reached ? after : { last_seen_at: 'infinity', id: 0 };
    return {
      ...bucket,
      shelf: bucketNumber(bucket),
      rank,
      before_time: from.last_seen_at,
      before_id: from.id,
    };
  });
  const columns = {
    shelf: 'smallint',
    priority: 'text',
    rank: 'int',
    before_time: 'timestamp',
    before_id: 'bigint',
  };
  return sql`${table(buckets, columns)} s`;
}

export const IN_BUCKET: Sql = sql`c.shelf = s.shelf AND (c.last_seen_at, c.id) < (s.before_time, s.before_id)`;

/** What the card `c` must meet, apart from its bucket, its tags and its text. */
export function conditionsFor(grant: Grant, query: CardQuery): Sql[] {
  const { fleet, agent, type, source_app, except_cause } = query;
  const conditions = [fleet ? sql`c.fleet = ${fleet}` : granted(grant, 'c.fleet')];
  if (agent) conditions.push(sql`c.agent_id = (SELECT id FROM agents WHERE slug = ${agent})`);
  if (type) conditions.push(sql`c.type = ${type}`);
  if (source_app) conditions.push(sql`c.source_app = ${source_app}`);
  if (except_cause) conditions.push(sql`coalesce(c.cause, '') <> ALL(${arrayText(except_cause)}::text[])`);
  return conditions;
}

/** The first page of the cards `c` in the buckets `s` that `from` gives, as `id`, `last_seen_at`, `rank` and `priority`. */
export function firstOf(from: Sql, limit: number): Sql {
  return sql`
    SELECT c.id, c.last_seen_at, s.rank, s.priority FROM ${from}
    ORDER BY s.rank DESC, c.last_seen_at DESC, c.id DESC LIMIT ${limit}`;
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
    SELECT id, last_seen_at, shelf FROM (
      SELECT id, last_seen_at, shelf, fleet, agent_id, type, source_app, tag_keys, cause FROM cards ${chosen} OFFSET 0
    ) c WHERE ${join(conditions, ' AND ')}`;
  return firstOf(sql`(${matching}) c JOIN ${bucketsFor(query)} ON ${IN_BUCKET}`, query.limit);
}

/** A `Position`, from a `page` that `firstOf` has made. */
export const positionColumns: Sql = sql`page.priority, ${iso('page.last_seen_at')} AS last_seen_at, page.id::text`;

export const IN_PAGE_ORDER: Sql = sql`ORDER BY page.rank DESC, page.last_seen_at DESC, page.id DESC`;
