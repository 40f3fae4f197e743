import type { AgentIdentity, Fire } from '@agent-center/contracts';
import type { StoredCard } from '@agent-center/store';
import { fingerprintOf } from './fingerprint.ts';

export interface Grouping {
  group_id: string;
  fingerprint: string;
}

export function groupIdOfKey(groupKey: string): string {
  return `k:${groupKey}`;
}

export function groupingOf({ post }: Fire): Grouping {
  const fingerprint = fingerprintOf(post.title, post.category);
  return {
    fingerprint,
    group_id: post.group_key === undefined ? `f:${fingerprint}` : groupIdOfKey(post.group_key),
  };
}

/** A card that has not fired yet. */
export function blankCard(
  id: string,
  agent: AgentIdentity,
  { post, at }: Fire,
  grouping: Grouping,
): StoredCard {
  return {
    id,
    version: 0,
    agent_id: agent.id,
    agent_name: agent.name,
    agent_slug: agent.slug,
    fleet: agent.fleet,
    group_key: post.group_key ?? null,
    category: post.category,
    type: post.type,
    priority: post.priority,
    title: post.title,
    body: post.body,
    source_app: null,
    source_link: null,
    actions: [],
    tags: [],
    occurrences: 0,
    first_seen_at: at,
    last_seen_at: at,
    waiting_since: null,
    read_at: null,
    snoozed_until: null,
    archived_at: null,
    regressed_at: null,
    triaged_by: null,
    ...grouping,
  };
}

/** The latest words win, what the post leaves out stays, and whoever had read or snoozed it sees it again. */
export function fired(card: StoredCard, { post, at }: Fire, { fingerprint }: Grouping): StoredCard {
  return {
    ...card,
    fingerprint,
    category: post.category,
    type: post.type,
    priority: post.priority,
    title: post.title,
    body: post.body,
    source_app: post.source ? post.source.app : card.source_app,
    source_link: post.source ? (post.source.link ?? null) : card.source_link,
    actions: post.actions ?? card.actions,
    tags: post.tags ?? card.tags,
    metadata: post.metadata ?? card.metadata,
    occurrences: card.occurrences + 1,
    // Replicas' clocks differ a little, and a card must not move down the feed by firing.
    last_seen_at: at > card.last_seen_at ? at : card.last_seen_at,
    waiting_since: post.category === 'attention' ? (card.waiting_since ?? at) : null,
    read_at: null,
    snoozed_until: null,
    regressed_at: card.read_at || card.snoozed_until ? at : card.regressed_at,
  };
}
