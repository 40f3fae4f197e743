import type { Card, Metadata, OwnCard } from '@agent-center/contracts';
import { iso, join, raw, sql, type Sql } from '../sql.ts';

/** A card with what a writer also needs. */
export interface StoredCard extends Card {
  group_id: string;
  /** The length of its deadline, in seconds. */
  expect_again_in: number | null;
  /** The card that says that its deadline passed. */
  alarm_id: string | null;
  /** Never loaded, since it can be large: it is null unless a change replaces it. */
  metadata: Metadata | null;
}

// Fields are spelt out here because this runs for every post, and an object built by rest or by loop is slow.

export function toOwnCard(card: Card): OwnCard {
  return {
    id: card.id,
    version: card.version,
    agent_id: card.agent_id,
    agent_name: card.agent_name,
    agent_slug: card.agent_slug,
    fleet: card.fleet,
    group_key: card.group_key,
    category: card.category,
    type: card.type,
    priority: card.priority,
    title: card.title,
    body: card.body,
    source_app: card.source_app,
    source_link: card.source_link,
    actions: card.actions,
    tags: card.tags,
    occurrences: card.occurrences,
    first_seen_at: card.first_seen_at,
    last_seen_at: card.last_seen_at,
    waiting_since: card.waiting_since,
    read_at: card.read_at,
    snoozed_until: card.snoozed_until,
    archived_at: card.archived_at,
    regressed_at: card.regressed_at,
    expected_by: card.expected_by,
  };
}

export function toCard(card: Card): Card {
  return { ...toOwnCard(card), triaged_by: card.triaged_by, rule: card.rule, fingerprint: card.fingerprint };
}

/** Whether text from a URL could name a card. Anything else would fail as a bigint. */
export function isCardId(id: string): boolean {
  return /^[1-9]\d{0,15}$/.test(id);
}

const TIMES = [
  'first_seen_at',
  'last_seen_at',
  'waiting_since',
  'read_at',
  'snoozed_until',
  'archived_at',
  'regressed_at',
  'expected_by',
];

/** A `Card`, from `cards c` joined to `agents a`. */
export const cardColumns: Sql = sql`
  c.id::text, c.version, c.agent_id, a.name AS agent_name, a.slug AS agent_slug, c.fleet, c.group_key,
  c.category, c.type, c.priority, c.title, c.body, c.source_app, c.source_link, c.actions, c.tags,
  c.occurrences, ${join(TIMES.map((time) => sql`${iso(`c.${time}`)} AS ${raw(time)}`))}, c.triaged_by,
  c.rule, c.fingerprint`;

export const cardsWithAgents: Sql = sql`cards c JOIN agents a ON a.id = c.agent_id`;
