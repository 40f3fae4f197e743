import type { Card } from '@agent-center/contracts';
import { caller, may } from '../session/session.ts';
import { isBlockerRow, type Row } from './list/rows.ts';

export const mayChange = ({ fleet }: Pick<Card, 'fleet'>): boolean => may('responder', fleet);

export function respondsWhereverReads(): boolean {
  const fleets = caller.value && caller.value.kind !== 'agent' ? Object.keys(caller.value.roles) : [];
  return fleets.every((fleet) => may('responder', fleet));
}

/** An action on a blocker changes its cards in the fleets where the person responds, so one such card is enough. */
export function mayActOn(row: Row): boolean {
  if (mayChange(row)) return true;
  if (!isBlockerRow(row)) return false;
  return row.hasUnloaded ? row.fleets > 1 && may('responder') : row.members.some(mayChange);
}
