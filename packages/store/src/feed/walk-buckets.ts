import { MAX_TAGS, NO_OWNER, SORTS, tagKey } from '@agent-center/contracts';
import type { Grant } from '../grant.ts';
import { join, raw, sql, type Sql } from '../sql.ts';
import { byTimeAndId, timeOf } from './card-order.ts';
import { bucketsFor, type CardQuery, conditionsFor, firstOf, inBucket } from './card-query.ts';

/** An index gives cards in order for one value only, so each tag slot or granted fleet is read by a scan of its own. */
function branchesFor(grant: Grant, query: CardQuery): Sql[] {
  const { tag } = query;
  // A state's own order has one index for all values, so a scan for each value would only repeat it.
  if (SORTS[query.order].state) return [tag ? sql`${tagKey(tag)} = ANY(c.tag_keys)` : sql`true`];
  if (tag)
    return Array.from(
      { length: MAX_TAGS },
      (_, slot) => sql`c.tag_keys[${raw(String(slot + 1))}] = ${tagKey(tag)}`,
    );
  const { fleet, agent, type, source_app, owner = NO_OWNER } = query;
  if (grant === 'all' || fleet || agent || type || source_app || owner !== NO_OWNER) return [sql`true`];
  return grant.map((fleet) => sql`c.fleet = ${fleet}`);
}

/**
 * Reads one page's worth from each bucket, in the order of one index. Whatever that index does not cover is
 * checked card by card, so this is sure to be quick only if `fitsOneIndex` holds and there are no `others`.
 */
export function walkBuckets(grant: Grant, query: CardQuery, others: readonly Sql[] = []): Sql {
  const { order, limit } = query;
  const conditions = [...conditionsFor(grant, query), ...others];
  const walks = branchesFor(grant, query).map(
    (branch) => sql`(
      SELECT * FROM (
        SELECT c.id, ${timeOf(order)} AS at FROM cards c WHERE ${join([inBucket(order), branch, ...conditions], ' AND ')}
      ) c ORDER BY ${byTimeAndId(order, 'c')} LIMIT ${limit})`,
  );
  return firstOf(sql`${bucketsFor(query)}, LATERAL (${join(walks, ' UNION ALL ')}) c`, query);
}
