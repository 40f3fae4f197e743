import type { AgentIdentity } from '../access/credentials.ts';
import { CARD_FIELDS, type StoredCard } from '../cards/fields.ts';
import { Post } from '../posting/post.ts';
import { secondsAfter } from './time.ts';

export interface Firing {
  post: Post;
  at: string;
  /** The id of the run that the post names. */
  run?: string;
}

type Nulls = { [Name in keyof StoredCard as null extends StoredCard[Name] ? Name : never]: null };

/**
 * A new card starts from this. It holds every field, because V8 is far slower at adding a field to a copy
 * than at overwriting one. Its type lists only the nullable fields, so `blankCard` must set the others.
 */
const NULLS = Object.fromEntries(Object.keys(CARD_FIELDS).map((name) => [name, null])) as Nulls;

/** A post's fields that go to the card's field of the same name. One that the card lacks does not compile. */
const COPIED = Post.omit({ source: true, expect_again_in: true, run_id: true }).keyof().options;

function copy<Name extends (typeof COPIED)[number]>(
  from: Partial<Pick<StoredCard, Name>>,
  to: StoredCard,
  name: Name,
): void {
  to[name] = from[name] ?? to[name];
}

/** A card that has not fired yet. The store gives it its version, its fingerprint and its cause. */
export function blankCard(
  id: string,
  agent: AgentIdentity,
  groupId: string,
  { post, at }: Firing,
): StoredCard {
  return {
    ...NULLS,
    id,
    version: 0,
    fingerprint: '',
    group_id: groupId,
    agent_id: agent.id,
    agent_name: agent.name,
    agent_slug: agent.slug,
    agent_fleet: agent.fleet,
    fleet: agent.fleet,
    category: post.category,
    type: post.type,
    priority: post.priority,
    title: post.title,
    body: post.body,
    actions: [],
    tags: [],
    occurrences: 0,
    notes: 0,
    first_seen_at: at,
    last_seen_at: at,
  };
}

/** What the post says replaces what the card said, and the rest stays. Whoever had read or snoozed it sees it again. */
export function fired(card: StoredCard, { post, at, run }: Firing): StoredCard {
  // Activity ends an ask, and whoever had taken that one has not taken the next.
  const isSameAsk = post.category === 'attention' && card.category === 'attention';
  // An ask's times stay until the next one begins, because the plots count them some time after it has ended.
  const isNewAsk = post.category === 'attention' && !isSameAsk;
  const next = {
    ...card,
    // What a moved agent says is never for its old fleet, so the card need not wait for its turn to follow.
    fleet: card.agent_fleet,
    source_app: post.source ? post.source.app : card.source_app,
    source_link: post.source ? (post.source.link ?? null) : card.source_link,
    occurrences: card.occurrences + 1,
    // Replicas' clocks differ a little, and a card must not move down the feed by firing.
    last_seen_at: at > card.last_seen_at ? at : card.last_seen_at,
    waiting_since: post.category === 'attention' ? (card.waiting_since ?? at) : null,
    owner: isSameAsk ? card.owner : null,
    taken_at: isNewAsk ? null : card.taken_at,
    escalated_at: isNewAsk ? null : card.escalated_at,
    read_at: null,
    snoozed_until: null,
    regressed_at: card.read_at || card.snoozed_until ? at : card.regressed_at,
    rule: null,
    // Other words may be another question, which must not stay hidden in the blocker that the last ones named.
    blocked_on: post.title === card.title && post.body === card.body ? card.blocked_on : null,
    // A run belongs to the occurrence, so that a later post does not count as a step of an earlier run.
    run_id: post.run_id ?? null,
    run: run ?? null,
    asked_by_run: run && post.category === 'attention' ? run : card.asked_by_run,
    // A deadline is not inherited: each post says for itself whether another is to come.
    expect_again_in: post.expect_again_in ?? null,
    expected_by: post.expect_again_in ? secondsAfter(at, post.expect_again_in) : null,
    alarm_id: null,
  };
  for (const name of COPIED) copy(post, next, name);
  return next;
}
