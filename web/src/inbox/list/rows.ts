import type { Blocker, Card } from '@agent-center/contracts';
import { isWaiting } from '../rows/status.ts';

/** It has no body, link or action, so that one ask's words never stand beside another's link. */
export interface BlockerRow extends Omit<Blocker, 'id'> {
  id: string;
  /** Its loaded cards. While the list is held, those that have left are still among them. */
  members: Card[];
  /** Whether its figures count cards that are not among the members. */
  hasUnloaded: boolean;
  /** How many cards the whole blocker has, if a filter leaves some of them out of this row. */
  outOf?: number;
}

export type Row = Card | BlockerRow;

const BLOCKER_PREFIX = 'blocker-';

export const blockerIdOf = (cause: string): string => BLOCKER_PREFIX + cause;

/** The cause in a blocker's id, or the card's id that a link from version 1.0.0 has in its place. */
export const blockerKeyIn = (id: string | undefined): string | undefined =>
  id?.startsWith(BLOCKER_PREFIX) ? id.slice(BLOCKER_PREFIX.length) : undefined;

export const isBlockerRow = (row: Row): row is BlockerRow => 'members' in row;

/** Whether a cursor with this id is on the row. A blocker's id also finds the last ask that is left of it. */
export function holds(row: Row, id: string): boolean {
  if (row.id === id) return true;
  if (isBlockerRow(row)) return row.members.some((card) => card.id === id);
  return row.cause === blockerKeyIn(id) && isWaiting(row);
}

export const isRead = (row: Row): boolean => (isBlockerRow(row) ? row.unread === 0 : Boolean(row.read_at));

/** The loaded cards that an action on these rows is for. */
export const cardsOf = (rows: readonly Row[]): Card[] =>
  rows.flatMap((row) => (isBlockerRow(row) ? row.members.filter(isWaiting) : row));

/** How many cards an action on these rows is for, loaded or not. */
export const countCards = (rows: readonly Row[]): number =>
  rows.reduce((count, row) => count + (isBlockerRow(row) ? row.cards : 1), 0);
