import { NO_OWNER, PRIORITIES, type State, STATES, tagKey } from '@agent-center/contracts';
import type { Grant } from '../../grant.ts';
import { raw, sql, type Sql } from '../../sql.ts';
import { rankOf } from '../card-order.ts';
import type { CardQuery } from '../card-query.ts';

// No index on `cards` can serve two filters: two values may each be on half of the cards and on none together.
// An index for each pair would be rewritten by every repeat. So a background job copies the cards, in the order
// of their versions, into blocks, and gives each block a bitmap for each value that its cards have. ANDing a
// few bitmaps then finds a block's matches without reading any card.
//
// A block names its cards by version. A card that changes takes a new version, so its old entry finds nothing,
// and the card is read from the table until a later block holds it. No writer need know about blocks.

/** The width of the column `card_blocks.live`. */
export const BLOCK_SIZE = 2048;

export const BITMAP: Sql = raw(`bit(${BLOCK_SIZE})`);

/** A bitmap of the one card at this place. */
export const bitAt = (place: Sql): Sql => sql`(B'1'::${BITMAP} >> (${place} - 1)::int)`;

/** The values of the card `c` that have bitmaps. Their spelling is stored. */
export const VALUES_OF_CARD: Sql = sql`
  ARRAY['fleet:' || c.fleet, 'agent:' || (SELECT slug FROM agents WHERE id = c.agent_id), 'type:' || c.type,
    'source_app:' || c.source_app, 'state:' || c.shelf / 1000, 'category:' || c.category, 'priority:' || c.priority,
    CASE WHEN c.read_at IS NULL THEN 'unread' END, 'owner:' || c.owner,
    CASE WHEN c.owner IS NOT NULL THEN 'owned' END]
  || ARRAY(SELECT 'tag:' || tag FROM unnest(c.tag_keys) AS tag)`;

const stateValue = (state: State): string => `state:${STATES.indexOf(state)}`;

/** A card matches if it has at least one value of each list. */
export function wantedValues(grant: Grant, query: CardQuery): string[][] {
  const { fleet, agent, type, source_app, tag, category, priority, owner } = query;
  const wanted = Object.entries({
    fleet,
    agent,
    type,
    source_app,
    tag: tag && tagKey(tag),
    category,
    priority,
    owner: owner === NO_OWNER ? undefined : owner,
  })
    .filter(([, value]) => value)
    .map(([name, value]) => [`${name}:${value}`]);
  if (!fleet && grant !== 'all') wanted.push(grant.map((name) => `fleet:${name}`));
  if (query.unread) wanted.push(['unread']);
  return [...wanted, query.states.map(stateValue)];
}

/** A card does not match if it has any of these. Blocks from before there were owners are right without a value for "none". */
export function unwantedValues({ owner }: CardQuery): string[] {
  return owner === NO_OWNER ? ['owned'] : [];
}

/** The ranks that are still to be listed, each with the value that its cards have, if the order has ranks. */
export function wantedRanks({ order, priority, after }: CardQuery): { rank: number; value?: string }[] {
  if (order !== 'priority') return [{ rank: 0 }];
  return (priority ? [priority] : PRIORITIES)
    .map((each) => ({ rank: rankOf(order, each), value: `priority:${each}` }))
    .filter(({ rank }) => !after || rank <= rankOf(order, after.priority));
}

/** The places of a bitmap's set bits, last first. They count from 1, as the items of a Postgres array do. */
export function placesIn(hex: string): number[] {
  const bytes = Buffer.from(hex, 'hex');
  const places: number[] = [];
  for (let index = bytes.length - 1; index >= 0; index--) {
    for (let byte = bytes.readUInt8(index), place = index * 8 + 8; byte > 0; byte >>= 1, place--)
      if (byte & 1) places.push(place);
  }
  return places;
}
