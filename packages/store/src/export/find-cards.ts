import { MAX_TAGS, NO_OWNER, tagKey } from '@agent-center/contracts';
import type { Database } from '../database.ts';
import { isStatementTimeout } from '../failures.ts';
import { bucketNumber } from '../feed/buckets.ts';
import { bucketsMatching, type CardFilter, conditionsFor } from '../feed/card-query.ts';
import { mentions, patternFor } from '../feed/search-cards.ts';
import { type Grant, granted } from '../grant.ts';
import { join, raw, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText } from '../table.ts';
import { readInTurn } from './read-in-turn.ts';

/** How many ids are held at once, and how many cards one read of a walk looks at. */
const MAX_IDS = 10_000;

/** Two filters can each be on half of the cards and on none together, and then no index helps. */
const WHILE_TRYING_INDEXES = { enable_bitmapscan: 'on', statement_timeout: '1s' };

/** What the card `c` must meet, apart from its text. */
function matches(grant: Grant, selection: CardFilter): Sql {
  const { tag, owner } = selection;
  const buckets = bucketsMatching(selection).filter(
    ({ category }) => owner !== NO_OWNER || category === 'attention',
  );
  const conditions = [
    granted(grant, 'c.fleet'),
    ...conditionsFor(grant, selection),
    sql`c.shelf = ANY(${arrayText(buckets.map(bucketNumber))}::smallint[])`,
  ];
  if (tag) {
    // Each slot has an index, and the array as a whole has none.
    const slots = Array.from({ length: MAX_TAGS }, (_, slot) => raw(`c.tag_keys[${slot + 1}]`));
    conditions.push(
      sql`(${join(
        slots.map((slot) => sql`${slot} = ${tagKey(tag)}`),
        ' OR ',
      )})`,
    );
  }
  return join(conditions, ' AND ');
}

function anyMatches(grant: Grant, selection: CardFilter): Rows<{ id: number }> {
  const { q } = selection;
  const hasText = q
    ? sql`c.id IN (SELECT card_id FROM card_texts WHERE text LIKE ${patternFor(q)})`
    : sql`true`;
  return sql`SELECT c.id FROM cards c WHERE ${matches(grant, selection)} AND ${hasText} LIMIT ${MAX_IDS + 1}`;
}

/** Every match, or undefined if there are many or the indexes do not find them quickly. */
async function fewMatches(db: Database, grant: Grant, selection: CardFilter): Promise<number[] | undefined> {
  try {
    const [found] = await readInTurn(
      db,
      (tx) => select(tx, anyMatches(grant, selection)),
      WHILE_TRYING_INDEXES,
    );
    return found.length > MAX_IDS ? undefined : found.map(({ id }) => id).sort((a, b) => a - b);
  } catch (error) {
    if (isStatementTimeout(error)) return undefined;
    throw error;
  }
}

interface Stretch {
  ids: number[];
  /** The last card that was looked at, or null if none was left. */
  reached: number | null;
}

function nextStretch(grant: Grant, selection: CardFilter, after: number, last: number): Rows<Stretch> {
  const { q } = selection;
  const cards = sql`(
    SELECT * FROM cards WHERE id > ${after}::bigint AND id <= ${last}::bigint ORDER BY id LIMIT ${MAX_IDS}) c`;
  const hasText = q ? mentions('c.id', patternFor(q)) : sql`true`;
  return sql`
    SELECT coalesce(array_agg(c.id ORDER BY c.id) FILTER (WHERE ${matches(grant, selection)} AND ${hasText}), '{}') AS ids,
      max(c.id) AS reached
    FROM ${cards}`;
}

/**
 * The ids of the cards that match, in rising order and a read at a time. A card's id is the one thing about it that
 * never changes, so a card that fires meanwhile neither escapes the walk nor comes up twice. The walk stops at the
 * newest card of its start, since it could otherwise follow a busy feed for ever.
 */
export async function* findCards(
  db: Database,
  grant: Grant,
  selection: CardFilter,
): AsyncGenerator<number[], void> {
  const few = await fewMatches(db, grant, selection);
  if (few) return void (yield few);

  const newest: Rows<{ id: number }> = sql`SELECT coalesce(max(id), 0) AS id FROM cards`;
  const [[last]] = await readInTurn(db, (tx) => select(tx, newest));
  for (let after = 0; ;) {
    const query = nextStretch(grant, selection, after, last?.id ?? 0);
    const [[stretch]] = await readInTurn(db, (tx) => select(tx, query));
    if (!stretch?.reached) return;
    yield stretch.ids;
    after = stretch.reached;
  }
}
