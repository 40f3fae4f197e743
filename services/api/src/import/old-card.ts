import type { AgentIdentity, StoredCard } from '@agent-center/contracts';
import { blankCard, fired, NO_DEADLINE } from '@agent-center/contracts/lifecycle';
import type { ParsedCard } from './old-card-input.ts';

export type OldMarks = Pick<StoredCard, 'read_at' | 'snoozed_until' | 'archived_at'>;

const earlier = (one: string | null, other: string): string => (one && one < other ? one : other);

/** Here a snooze that has ended is cleared, and an archived card is also read and awake. */
export function oldMarksOf({ read_at, snoozed_until, archived_at }: ParsedCard, now: string): OldMarks {
  if (archived_at) return { archived_at, read_at: read_at ?? archived_at, snoozed_until: null };
  const isSnoozed = snoozed_until && snoozed_until > now;
  return { archived_at: null, read_at: read_at ?? null, snoozed_until: isSnoozed ? snoozed_until : null };
}

/** The old card as one of this server's, with none of its occurrences counted yet. */
export function toStoredCard(id: string, agent: AgentIdentity, old: ParsedCard, now: string): StoredCard {
  const firing = { post: old.post, at: old.first_seen_at };
  const card = fired(blankCard(id, agent, old.group_id, firing), firing);
  return {
    ...card,
    ...oldMarksOf(old, now),
    ...NO_DEADLINE,
    occurrences: 0,
    last_seen_at: old.last_seen_at,
    waiting_since: card.waiting_since && (old.waiting_since ?? card.waiting_since),
  };
}

/** A card of this server's, with the text and marks of one that fired after it. */
export function reworded(card: StoredCard, newer: StoredCard): StoredCard {
  return {
    ...newer,
    id: card.id,
    group_id: card.group_id,
    group_key: card.group_key,
    asked_by_run: card.asked_by_run,
    occurrences: card.occurrences,
    first_seen_at: earlier(card.first_seen_at, newer.first_seen_at),
    waiting_since: newer.waiting_since && earlier(card.waiting_since, newer.waiting_since),
  };
}
