import type { AgentIdentity } from '@agent-center/contracts';
import type { StoredCard } from '@agent-center/store';
import type { Arrival } from './arrival.ts';

export type Marks = Pick<StoredCard, 'read_at' | 'snoozed_until' | 'archived_at'>;

const earlier = (one: string | null, other: string): string => (one && one < other ? one : other);

/** Here a snooze that has ended is cleared, and an archived card is also read and awake. */
export function marksOf({ read_at, snoozed_until, archived_at }: Arrival, now: string): Marks {
  if (archived_at) return { archived_at, read_at: read_at ?? archived_at, snoozed_until: null };
  const isSnoozed = snoozed_until && snoozed_until > now;
  return { archived_at: null, read_at: read_at ?? null, snoozed_until: isSnoozed ? snoozed_until : null };
}

/** The old card as one of this server's, with none of its occurrences counted yet. */
export function opened(id: string, agent: AgentIdentity, old: Arrival, now: string): StoredCard {
  const { source, group_key, actions = [], tags = [], metadata = null, ...words } = old.post;
  return {
    ...words,
    ...marksOf(old, now),
    id,
    version: 0,
    occurrences: 0,
    agent_id: agent.id,
    agent_name: agent.name,
    agent_slug: agent.slug,
    fleet: agent.fleet,
    group_id: old.group_id,
    group_key: group_key ?? null,
    fingerprint: old.fingerprint,
    source_app: source?.app ?? null,
    source_link: source?.link ?? null,
    actions,
    tags,
    metadata,
    first_seen_at: old.first_seen_at,
    last_seen_at: old.last_seen_at,
    waiting_since: words.category === 'attention' ? (old.waiting_since ?? old.first_seen_at) : null,
    regressed_at: null,
    expected_by: null,
    triaged_by: null,
    rule: null,
    expect_again_in: null,
    alarm_id: null,
  };
}

/** A card of this server's, with the words and marks of one that fired after it. */
export function reworded(card: StoredCard, newer: StoredCard): StoredCard {
  return {
    ...newer,
    id: card.id,
    group_id: card.group_id,
    group_key: card.group_key,
    occurrences: card.occurrences,
    first_seen_at: earlier(card.first_seen_at, newer.first_seen_at),
    waiting_since: newer.waiting_since && earlier(card.waiting_since, newer.waiting_since),
  };
}
