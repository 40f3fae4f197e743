import { hash } from 'node:crypto';
import { type Card, fleetsWith, type Undo } from '@agent-center/contracts';
import { marksOf } from '@agent-center/contracts/lifecycle';
import { type Database, findPeople, type Grant } from '@agent-center/store';

/** It is short, so that a full list of undo entries still fits in one request. */
const shortHash = (state: unknown): string => hash('sha256', JSON.stringify(state), 'base64url').slice(0, 12);

const checksumOf = (card: Card): string => shortHash([card.last_seen_at, card.occurrences, marksOf(card)]);

/** An owner stays through repeats and triage, so those do not stop the undo of a take. */
const ownerChecksumOf = ({ owner, taken_at }: Card): string => shortHash([owner, taken_at]);

/** The entry that takes a card from `after` back to `before`. */
export function undoOf(before: Card, after: Card): Undo {
  return { id: after.id, version: after.version, checksum: checksumOf(after), ...marksOf(before) };
}

/** Like `undoOf`, for a change of owner. It has the marks too, so that an older replica accepts it and does no harm. */
export function ownerUndoOf(before: Card, after: Card): Undo {
  return { ...undoOf(before, after), checksum: ownerChecksumOf(after), owner: before.owner };
}

/**
 * Whether the card is as the action left it, or has only been read since. Its version alone cannot tell,
 * because that also rises when a later action is undone, or when the card moves to another blocker.
 */
export function isAsLeft(card: Card, { version, checksum, regressed_at, owner }: Undo): boolean {
  if (card.version === version) return true;
  if (owner !== undefined) return checksum === ownerChecksumOf(card);
  const beforeReading = { ...card, read_at: null, regressed_at };
  return checksum === checksumOf(card) || checksum === checksumOf(beforeReading);
}

/** The fleets in which each owner whom the entries would bring back may have an ask today. */
export async function fleetsOfFormerOwners(
  db: Database,
  undo: readonly Undo[],
): Promise<(owner: Undo['owner']) => Grant> {
  const names = undo.flatMap(({ owner }) => owner ?? []);
  const people = names.length > 0 ? await findPeople(db, names) : undefined;
  return (owner) => (owner ? fleetsWith(people?.get(owner)?.roles ?? {}, 'responder') : 'all');
}
