import type { Card, Metadata, OwnCard } from '@agent-center/contracts';
import { iso, join, raw, sql, type Sql } from '../sql.ts';

/** A card with what a writer also needs. */
export interface StoredCard extends Card {
  group_id: string;
  fingerprint: string;
  /** Never loaded, since it can be large: it is here only when a change replaces it. */
  metadata?: Metadata;
}

export function toCard({ group_id, fingerprint, metadata, ...card }: StoredCard): Card {
  return card;
}

export function toOwnCard({
  group_id,
  fingerprint,
  metadata,
  triaged_by,
  ...card
}: Card & Partial<StoredCard>): OwnCard {
  return card;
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
];

/** A `Card`, from `cards c` joined to `agents a`. */
export const cardColumns: Sql = sql`
  c.id::text, c.version, c.agent_id, a.name AS agent_name, a.slug AS agent_slug, c.fleet, c.group_key,
  c.category, c.type, c.priority, c.title, c.body, c.source_app, c.source_link, c.actions, c.tags,
  c.occurrences, ${join(TIMES.map((time) => sql`${iso(`c.${time}`)} AS ${raw(time)}`))}, c.triaged_by`;

export const cardsWithAgents: Sql = sql`cards c JOIN agents a ON a.id = c.agent_id`;
