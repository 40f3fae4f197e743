import type { Card, Matchable } from '@agent-center/contracts';
import { iso, sql } from '../sql.ts';

/** The card is unread, or nobody has read it since its snooze ran out. People often read a card and then snooze it. */
export const IS_UNSEEN = sql`(c.read_at IS NULL OR c.read_at < c.reminded_at)`;

/** A card can cause a ping only while it is open, unseen and not muted. */
export const IS_PINGABLE = sql`
  ${IS_UNSEEN} AND c.archived_at IS NULL AND c.snoozed_until IS NULL AND (c.rule->>'action') IS DISTINCT FROM 'mute'`;

export const IS_OPEN_ASK = sql`(c.category = 'attention' AND c.archived_at IS NULL)`;

/** Nobody has taken, snoozed or muted the card. Reading it does not count. */
export const IS_UNATTENDED = sql`
  (c.owner IS NULL AND c.snoozed_until IS NULL AND (c.rule->>'action') IS DISTINCT FROM 'mute')`;

export const PINGABLE_COLUMNS = sql`
  c.id::text, c.fleet, c.agent_id, a.slug AS agent_slug, c.cause, c.type, c.category, c.priority,
  c.source_app, c.tags, ${iso('greatest(c.last_seen_at, c.regressed_at, c.reminded_at)')} AS last_seen_at,
  ${iso('greatest(coalesce(c.regressed_at, c.first_seen_at), c.reminded_at)')} AS episode`;

/**
 * A card that may cause a ping. `episode` is when it opened, last regressed or last came back from a snooze, and
 * each episode pings once.
 */
export type PingableCard = Matchable &
  Pick<Card, 'id' | 'agent_id' | 'cause' | 'last_seen_at'> & { episode: string };

export type CardFilter = (card: PingableCard) => boolean;
