import type { Card, Matchable } from '@agent-center/contracts';
import { iso, sql } from '../sql.ts';

/** A card can cause a ping only while it is open, unread and not muted. */
export const IS_PINGABLE = sql`
  c.read_at IS NULL AND c.archived_at IS NULL AND c.snoozed_until IS NULL AND (c.rule->>'action') IS DISTINCT FROM 'mute'`;

export const PINGABLE_COLUMNS = sql`
  c.id::text, c.fleet, c.agent_id, a.slug AS agent_slug, c.cause, c.type, c.category, c.priority,
  c.source_app, c.tags, ${iso('greatest(c.last_seen_at, c.regressed_at)')} AS last_seen_at,
  ${iso('coalesce(c.regressed_at, c.first_seen_at)')} AS episode`;

/**
 * A card that may cause a ping. `episode` is when it opened or last regressed, and each episode pings once.
 */
export type PingableCard = Matchable &
  Pick<Card, 'id' | 'agent_id' | 'cause' | 'last_seen_at'> & { episode: string };

export type CardFilter = (card: PingableCard) => boolean;
