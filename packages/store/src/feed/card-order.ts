import { type Card, type Order, PRIORITIES, type Priority, type Sort, SORTS } from '@agent-center/contracts';
import { raw, sql, type Sql } from '../sql.ts';

/** A card's place in an order. Of its times, it needs only the one that the order sorts by. */
export type Position = Pick<Card, 'priority' | 'id'> & Partial<Pick<Card, Sort['time']>>;

/** What every order compares, in this sequence. */
export interface SortKey {
  rank: number;
  /** @neverNull An order lists only the cards that have its time. */
  at: string;
  id: number;
}

/** What comes before time in the order. Higher ranks are listed first. */
export function rankOf(order: Order, priority: Priority): number {
  return order === 'priority' ? PRIORITIES.indexOf(priority) : 0;
}

/** A time that is listed before any card's. */
export function startOf(order: Order): string {
  return SORTS[order].isAscending ? '-infinity' : 'infinity';
}

/** A time that is listed after any card's. */
export function endOf(order: Order): string {
  return SORTS[order].isAscending ? 'infinity' : '-infinity';
}

export function sortKeyOf(order: Order, position: Position): SortKey {
  const at = position[SORTS[order].time] ?? startOf(order);
  return { rank: rankOf(order, position.priority), at, id: Number(position.id) };
}

/** Negative if `a` is listed first. */
export function compareSortKeys(order: Order, a: SortKey, b: SortKey): number {
  if (a.rank !== b.rank) return b.rank - a.rank;
  const ascending = a.at === b.at ? a.id - b.id : a.at < b.at ? -1 : 1;
  return SORTS[order].isAscending ? ascending : -ascending;
}

/** The time by which the order sorts the card `c`. */
export function timeOf(order: Order): Sql {
  return raw(`c.${SORTS[order].time}`);
}

/** The terms of an ORDER BY, for rows of one rank that have the columns `at` and `id`. */
export function byTimeAndId(order: Order, rows: string): Sql {
  const direction = SORTS[order].isAscending ? 'ASC' : 'DESC';
  return raw(`${rows}.at ${direction}, ${rows}.id ${direction}`);
}

/** Whether the first pair of a time and an id is listed after the second. */
export function isListedAfter(order: Order, pair: Sql, other: Sql): Sql {
  return sql`(${pair}) ${raw(SORTS[order].isAscending ? '>' : '<')} (${other})`;
}

export function inPageOrder(order: Order): Sql {
  return sql`ORDER BY page.rank DESC, ${byTimeAndId(order, 'page')}`;
}
