import type { StoredCard, TimelineEntry } from '@agent-center/contracts';
import type { Database, Transaction } from '../database.ts';
import { cardsWhere, hasIdIn } from '../feed/card-queries.ts';
import { type FireRange, firesIn, firesUntil } from '../feed/fire-numbers.ts';
import { type Grant, granted } from '../grant.ts';
import { iso, type Rows, select, sql, type Sql } from '../sql.ts';
import { table } from '../table.ts';
import { inSnapshot } from '../time-limit.ts';
import { rowOf } from './change-writes.ts';
import {
  ENTRY_COLUMNS,
  type EntryRow,
  isVisibleTo,
  pageOfEntries,
  tableOf,
  type TimelinePage,
  type TimelineQuery,
  toEntry,
} from './entry-rows.ts';
import { impliedEventsOf } from './events.ts';
import { type CardPosition, type FireRun, type Placed, withFireRuns } from './fold.ts';

const COLUMNS = sql`e.id, e.at, e.kind, e.by, e.detail, e.card_id, e.cards, e.fires`;

/** The cards whose timelines are read, as the table `card`. */
function cardTable(cards: readonly StoredCard[]): Sql {
  const columns = {
    id: 'bigint',
    fleet: 'text',
    cause: 'text',
    occurrences: 'bigint',
    first_seen_at: 'timestamp',
    waiting_since: 'timestamp',
    archived_at: 'timestamp',
  };
  return sql`${table(cards, columns)} card`;
}

/** What the cards' fields tell, less what a stored entry tells already. */
function impliedEntries(cards: readonly StoredCard[], withRecordedActs: readonly string[]): Sql {
  const rows = cards.flatMap((card) =>
    impliedEventsOf(card, withRecordedActs.includes(card.id)).map((each) => {
      const { id = 0, fires, ...row } = rowOf(card, each);
      return { ...row, id, fires: each.event.kind === 'snooze_ended' ? undefined : fires };
    }),
  );
  // OFFSET keeps the planner from reading every card's entries once, in place of a lookup for each of these.
  return sql`
    SELECT ${COLUMNS} FROM ${tableOf(rows)} e
    WHERE NOT EXISTS (SELECT FROM timeline_entries WHERE card_id = e.card_id AND at = e.at
        AND (id = e.id OR e.id = 0 AND transaction_id IS NULL) OFFSET 0)
      AND (e.id <> 0 OR e.kind <> 'rule'
        OR NOT EXISTS (SELECT FROM timeline_entries WHERE card_id = e.card_id AND kind = 'rule' OFFSET 0))`;
}

/**
 * The entries of each blocker that the ask `card` is or was in. It has all of a blocker's notes up to when it left,
 * and those of the blockers that were merged into it, but only the pings and steps that came while it waited.
 */
function blockerEntries(grant: Grant, page: TimelineQuery): Sql {
  return sql`
    SELECT DISTINCT e.* FROM (
      SELECT cause, since, until FROM past_causes WHERE card_id = card.id
      UNION ALL
      SELECT card.cause, card.waiting_since, coalesce(card.archived_at, 'infinity') WHERE card.cause IS NOT NULL
    ) stay, LATERAL (
      SELECT stay.cause UNION SELECT cause FROM merges WHERE merged_into = stay.cause AND fleet = card.fleet
    ) source, LATERAL (
      SELECT ${COLUMNS} FROM timeline_entries e
      WHERE e.cause = source.cause AND e.cards IS NULL AND ${isVisibleTo(grant)} AND e.at <= stay.until
        AND e.at > coalesce((SELECT max(at) FROM blocker_ends WHERE cause = source.cause AND at < stay.since), '-infinity')
        AND (e.kind = 'note' OR e.cause = stay.cause AND e.at >= stay.since AND card.fleet = ANY(e.fleets))
        AND ${pageOfEntries(page)}
    ) e`;
}

/** How often `card` had fired by the time of the entry `e`. */
const FIRES_BEFORE = firesUntil(sql`fire.at > e.at`);

interface CardRow extends EntryRow {
  /** @neverNull The card in whose timeline it is, which a blocker's entry does not name. */
  timeline_of: string;
  /** @neverNull The search always has a result. */
  fires: number;
}

function rowsOf(
  cards: readonly StoredCard[],
  grant: Grant,
  page: TimelineQuery,
  withRecordedActs: readonly string[],
): Rows<CardRow> {
  return sql`
    WITH implied AS MATERIALIZED (${impliedEntries(cards, withRecordedActs)})
    SELECT card.id::text AS timeline_of, ${ENTRY_COLUMNS}, coalesce(e.fires, ${FIRES_BEFORE}) AS fires
    FROM ${cardTable(cards)}, LATERAL (
      SELECT * FROM (
        (SELECT ${COLUMNS} FROM timeline_entries e
          WHERE e.card_id = card.id AND ${isVisibleTo(grant)} AND ${pageOfEntries(page)})
        UNION ALL (SELECT * FROM implied WHERE card_id = card.id)
        UNION ALL (${blockerEntries(grant, page)})
      ) e WHERE ${pageOfEntries(page)}
    ) e`;
}

interface RunTimes {
  /** @neverNull The card's id and the run's first number, with a dot between. */
  run: string;
  /** Null if all of the run's occurrences have been pruned. */
  at: string | null;
  last_at: string | null;
}

function timesOf(runs: readonly (FireRun & { card_id: string })[]): Rows<RunTimes> {
  const inRun = sql`
    SELECT ${iso('seen_at')} FROM occurrences WHERE card_id = run.card_id AND number BETWEEN run.first AND run.last`;
  return sql`
    SELECT run.card_id || '.' || run.first AS run,
      (${inRun} ORDER BY number LIMIT 1) AS at, (${inRun} ORDER BY number DESC LIMIT 1) AS last_at
    FROM ${table(runs, { card_id: 'bigint', first: 'bigint', last: 'bigint' })} run`;
}

/** `nearby` stands in for the times of occurrences that have been pruned. */
function toFiredEntry(
  card: StoredCard,
  { first, last }: FireRun,
  times: RunTimes | undefined,
  nearby: string,
): TimelineEntry {
  const last_at = times?.last_at ?? (last === card.occurrences ? card.last_seen_at : nearby);
  const at = first === 1 ? card.first_seen_at : (times?.at ?? last_at);
  const count = last - first + 1;
  const run = { count, number: first, last_at: count === 1 ? at : last_at };
  return {
    id: `fire.${card.id}.${first}`,
    at,
    kind: 'fired',
    by: `agent:${card.agent_slug}`,
    on: 'card',
    ...run,
  };
}

/** A card's rows with its runs of fires between them. There are more than `limit` unless this is the last page. */
function placeRows(
  card: StoredCard,
  rows: readonly CardRow[],
  { order, limit, after }: TimelineQuery<CardPosition>,
  fires: FireRange,
): Placed<CardRow | FireRun>[] {
  const [start, end] = order === 'oldest' ? [fires.after, fires.last] : [fires.last, fires.after];
  const from = Math.min(after?.fires ?? start, card.occurrences);
  return withFireRuns(rows, { order, from, to: rows.length > limit ? undefined : end });
}

/** One page of each card's timeline, in three statements however many cards there are. */
export async function readTimelines(
  tx: Transaction,
  grant: Grant,
  cards: readonly StoredCard[],
  query: TimelineQuery<CardPosition>,
): Promise<TimelinePage<CardPosition>[]> {
  const { limit, after } = query;
  const actedOn: Rows<Pick<StoredCard, 'id'>> = sql`
    SELECT c.id::text FROM cards c, LATERAL (
      SELECT FROM timeline_entries e WHERE e.card_id = c.id AND e.by IS NOT NULL AND e.kind <> 'note' LIMIT 1
    ) act WHERE ${hasIdIn(cards.map(({ id }) => id))}`;
  const withRecordedActs = (await select(tx, actedOn))[0].map(({ id }) => id);

  const firesOfPeriod: Rows<FireRange> = sql`SELECT ${firesIn(query)} FROM ${cardTable(cards)}`;
  const [rows, fires] = await select(
    tx,
    rowsOf(cards, grant, { ...query, limit: limit + 1 }, withRecordedActs),
    firesOfPeriod,
  );
  const timelines = cards.map((card, index) => {
    const placed = placeRows(
      card,
      rows.filter(({ timeline_of }) => timeline_of === card.id),
      query,
      fires[index] as FireRange,
    );
    return { card, page: placed.slice(0, limit), hasMore: placed.length > limit };
  });

  const runs = timelines.flatMap(({ card, page }) =>
    page.flatMap(({ item }) => ('first' in item ? [{ ...item, card_id: card.id }] : [])),
  );
  const times = new Map((await select(tx, timesOf(runs)))[0].map((each) => [each.run, each]));
  return timelines.map(({ card, page, hasMore }) => ({
    items: page.map(({ item, position }) =>
      'first' in item
        ? toFiredEntry(
            card,
            item,
            times.get(`${card.id}.${item.first}`),
            position.at || (after?.at ?? card.last_seen_at),
          )
        : toEntry(item, item.card_id ? 'card' : 'blocker'),
    ),
    next: hasMore ? page.at(-1)?.position : undefined,
  }));
}

/** Undefined if the reader has no such card. */
export function readCardTimeline(
  db: Database,
  grant: Grant,
  id: string,
  query: TimelineQuery<CardPosition>,
): Promise<TimelinePage<CardPosition> | undefined> {
  return inSnapshot(db, async (tx) => {
    const [cards] = await select(tx, cardsWhere(sql`${hasIdIn([id])} AND ${granted(grant, 'c.fleet')}`));
    return cards.length > 0 ? (await readTimelines(tx, grant, cards, query))[0] : undefined;
  });
}
