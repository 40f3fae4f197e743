import type { AgentIdentity, Fire, Message } from '@agent-center/contracts';
import { secondsAfter, type StoredCard } from '@agent-center/store';
import { fingerprintOf } from '@agent-center/store/fingerprint';

/** Marked, so that a key never matches a fingerprint. */
export function groupIdOf(message: Message): string {
  if (message.kind === 'resolve') return `k:${message.group_key}`;
  const { group_key, title, category } = message.post;
  return group_key === undefined ? `f:${fingerprintOf(title, category)}` : `k:${group_key}`;
}

type Firing = Pick<Fire, 'post' | 'at'>;

/** A card that has not fired yet. */
export function blankCard(
  id: string,
  agent: AgentIdentity,
  { post, at }: Firing,
  groupId: string,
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
    expected_by: null,
    triaged_by: null,
    rule: null,
    expect_again_in: null,
    alarm_id: null,
    group_id: groupId,
    fingerprint: fingerprintOf(post.title, post.category),
    metadata: null,
  };
}

/** The latest words win, what the post leaves out stays, and whoever had read or snoozed it sees it again. */
export function fired(card: StoredCard, { post, at }: Firing): StoredCard {
  const retitled = post.title !== card.title || post.category !== card.category;
  return {
    ...card,
    fingerprint: retitled ? fingerprintOf(post.title, post.category) : card.fingerprint,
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
    rule: null,
    // Each fire says for itself whether another is to come.
    expect_again_in: post.expect_again_in ?? null,
    expected_by: post.expect_again_in ? secondsAfter(at, post.expect_again_in) : null,
    alarm_id: null,
  };
}
