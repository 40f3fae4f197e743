import { hash } from 'node:crypto';
import type { Card, Undo } from '@agent-center/contracts';
import { marksOf } from '@agent-center/contracts/lifecycle';

/** It is short, so that a full list of undo entries still fits in one request. */
function checksumOf(card: Card): string {
  const state = [card.last_seen_at, card.occurrences, marksOf(card)];
  return hash('sha256', JSON.stringify(state), 'base64url').slice(0, 12);
}

/** The entry that takes a card from `after` back to `before`. */
export function undoOf(before: Card, after: Card): Undo {
  return { id: after.id, version: after.version, checksum: checksumOf(after), ...marksOf(before) };
}

/**
 * Whether the card is as the action left it, or has only been read since. Its version alone cannot tell,
 * because that also rises when a later action is undone, or when the card moves to another blocker.
 */
export function isAsLeft(card: Card, { version, checksum, regressed_at }: Undo): boolean {
  if (card.version === version) return true;
  const beforeReading = { ...card, read_at: null, regressed_at };
  return checksum === checksumOf(card) || checksum === checksumOf(beforeReading);
}
