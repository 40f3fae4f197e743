import type { Period, TimelineEntry, TimelineEvent } from '@agent-center/contracts';
import type { Grant } from '../grant.ts';
import { inPeriod, LOG_ORDERS } from '../period.ts';
import { iso, raw, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';

/** A row to write. `schema.prisma` says what each column means. */
export interface NewRow {
  /** Left out, it is the sequence's next. */
  id?: number;
  at: string;
  event: TimelineEvent & Pick<TimelineEntry, 'undo'>;
  by: string | null;
  fleets: readonly string[];
  card_id?: string;
  fires?: number;
  cause?: string;
  cards?: number;
}

export function detailOf({ kind, ...detail }: TimelineEvent): string {
  return JSON.stringify(detail);
}

export const NEXT_ENTRY_ID: Sql = raw(`nextval('timeline_entries_id_seq')`);

/** Marks a row that no card changes with, so that streams find it. */
export const THIS_TRANSACTION: Sql = raw('pg_current_xact_id()::text::bigint');

export function tableOf(rows: readonly NewRow[]): Sql {
  return table(rows, {
    id: 'bigint',
    at: 'timestamp',
    card_id: 'bigint',
    fires: 'bigint',
    cause: 'text',
    cards: 'int',
    fleets: ['text[]', ({ fleets }) => arrayText(fleets)],
    kind: ['text', ({ event }) => event.kind],
    by: 'text',
    detail: ['jsonb', ({ event }) => detailOf(event)],
  });
}

/** A closing that is stored already stays as it is. */
export function insertRows(rows: readonly NewRow[], transactionId: Sql = raw('NULL')): Sql {
  return sql`
    INSERT INTO timeline_entries (id, at, card_id, fires, cause, cards, fleets, kind, by, detail, transaction_id)
    SELECT coalesce(id, ${NEXT_ENTRY_ID}), at, card_id, fires, cause, cards, fleets, kind, by, detail, ${transactionId}
    FROM ${tableOf(rows)} sent ON CONFLICT DO NOTHING`;
}

/** A row as it is read. */
export interface EntryRow {
  /** @neverNull It is part of the key. */
  id: number;
  /** @neverNull It is part of the key. */
  at: string;
  /** @neverNull Every row has one. */
  kind: string;
  by: string | null;
  /** @neverNull Every row has one. */
  detail: object;
  card_id: string | null;
  cards: number | null;
}

/** An `EntryRow`, from the entry `e`. */
export const ENTRY_COLUMNS: Sql = sql`e.id, ${iso('e.at')} AS at, e.kind, e.by, e.detail, e.card_id::text, e.cards`;

export function toEntry(
  { id, at, kind, by, detail }: Omit<EntryRow, 'card_id' | 'cards'>,
  on: TimelineEntry['on'],
): TimelineEntry {
  return { id: `${Date.parse(at)}.${id}`, at, kind, by, on, ...detail } as TimelineEntry;
}

/** A condition on the entry `e`. */
export function isVisibleTo(grant: Grant): Sql {
  return grant === 'all' ? sql`true` : sql`e.fleets && ${arrayText(grant)}::text[]`;
}

export type TimelineOrder = 'oldest' | 'newest';

/** Entries are in the order of their times, and then of their ids. */
export interface EntryPosition {
  at: string;
  id: number;
}

export interface TimelineQuery<Position extends EntryPosition = EntryPosition> extends Period {
  order: TimelineOrder;
  limit: number;
  after?: Position;
}

export interface TimelinePage<Position extends EntryPosition = EntryPosition> {
  items: TimelineEntry[];
  /** Undefined on the last page. */
  next?: Position;
}

/** The end of a query for the entries `e`, from its last condition on. */
export function pageOfEntries({ order, limit, after, ...period }: TimelineQuery): Sql {
  const { direction, follows } = LOG_ORDERS[order];
  const isAfter = after
    ? sql`(e.at, e.id) ${follows} (${after.at}::timestamp, ${after.id}::bigint)`
    : sql`true`;
  return sql`${inPeriod(period, 'e.at')} AND ${isAfter} ORDER BY e.at ${direction}, e.id ${direction} LIMIT ${limit}`;
}
