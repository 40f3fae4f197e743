import type { TimelineEntry } from '@agent-center/contracts';
import { type EntryPosition, type EntryRow, type TimelineOrder, toEntry } from './entry-rows.ts';

// How rows become the entries of a page. There is no I/O here.

export interface CardPosition extends EntryPosition {
  /** The fires up to this number are on one side of the position, and the later ones on the other. */
  fires: number;
}

/** The fires that came with no entry between them. */
export interface FireRun {
  first: number;
  last: number;
}

export interface Placed<Item> {
  item: Item;
  /** Where the next page starts if this is the last on its own. */
  position: CardPosition;
}

interface Walk {
  order: TimelineOrder;
  /** As in `CardPosition`, where the page starts. */
  from: number;
  /** The same, at the timeline's other end. Leave it out if more rows follow these. */
  to?: number;
}

/** Puts runs of fires between a card's rows. Each fire is in one run, even if the rows' counts are out of order. */
export function withFireRuns<Row extends CardPosition>(
  rows: readonly Row[],
  { order, from, to }: Walk,
): Placed<Row | FireRun>[] {
  const step = order === 'oldest' ? 1 : -1;
  const placed: Placed<Row | FireRun>[] = [];
  let fires = from;
  function addRunUpTo(position: CardPosition): void {
    if ((position.fires - fires) * step <= 0) return;
    const item = { first: Math.min(fires, position.fires) + 1, last: Math.max(fires, position.fires) };
    placed.push({ item, position });
    fires = position.fires;
  }
  for (const row of rows) {
    addRunUpTo({ at: row.at, id: row.id - step, fires: row.fires });
    placed.push({ item: row, position: { at: row.at, id: row.id, fires } });
  }
  // Nothing follows the last run, so its position only has to give a time that is near it.
  if (to !== undefined) addRunUpTo({ at: rows.at(-1)?.at ?? '', id: 0, fires: to });
  return placed;
}

/** One action on a large blocker takes many transactions, which lie this close together at most. */
const SAME_ACTION_MS = 60_000;

function areAlike(a: EntryRow, b: EntryRow): boolean {
  if (a.kind !== b.kind || a.kind === 'note' || a.cards === null || b.cards === null) return false;
  if (a.kind === 'joined' || a.kind === 'resolved') return true;
  // The same thing done twice to one ask is not one thing done to two.
  if (a.card_id === b.card_id) return false;
  const isSame = a.by === b.by && JSON.stringify(a.detail) === JSON.stringify(b.detail);
  return isSame && Math.abs(Date.parse(a.at) - Date.parse(b.at)) <= SAME_ACTION_MS;
}

export type AlikeRows = [EntryRow, ...EntryRow[]];

/** Gathers a blocker's neighbouring rows that say the same of different asks. */
export function groupAlike(rows: readonly EntryRow[]): AlikeRows[] {
  const groups: AlikeRows[] = [];
  for (const row of rows) {
    const group = groups.at(-1);
    if (group && areAlike(group.at(-1) ?? group[0], row)) group.push(row);
    else groups.push([row]);
  }
  return groups;
}

/** It has the id and the time of its oldest row, which stay as the group grows. */
export function toBlockerEntry(group: AlikeRows, order: TimelineOrder): TimelineEntry {
  const oldest = (order === 'newest' && group.at(-1)) || group[0];
  if (oldest.cards === null) return toEntry(oldest, 'blocker');
  const cards = group.reduce((sum, row) => sum + (row.cards ?? 0), 0);
  const by = group.every((row) => row.by === oldest.by) ? oldest.by : null;
  const card_id = (cards === 1 && oldest.card_id) || undefined;
  return { ...toEntry({ ...oldest, by }, 'card'), cards, card_id };
}
