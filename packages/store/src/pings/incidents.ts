// An incident is what a PagerDuty destination has been told of an ask or a blocker. The worker compares it with
// its asks and sends the one event that is missing, so a crash or a retry can delay an event but not reorder two.
import type { PingReason } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import { type Queryable, type Rows, select, selectWhileLocked, sql, type Sql } from '../sql.ts';
import { arrayText, type Column, insertInto } from '../table.ts';

export interface Incident {
  /** A UUIDv7. */
  id: string;
  destination_id: string;
  /** Empty for a test. */
  cause: string;
  /** Set while the asks of this agent would not make a blocker with the incident's own. */
  sole_agent_id: string | null;
  /** Those of its asks. */
  fleets: string[];
  /** The highest priority that its asks have had, as its place in `PRIORITIES`. */
  rank: number;
  /** The last step that reached it. */
  reason: PingReason | null;
  /** The destination's own match chose it, so it is triggered whenever nobody attends to it. */
  is_matched: boolean;
  /** A step or a rise in priority has asked for a trigger that is not written yet. */
  is_requested: boolean;
  /** It may need an event. */
  is_due: boolean;
  /** Rises each time that it is resolved in order to be triggered anew. */
  round: number;
  /** The last event of this round, its ping, and the title of its trigger. */
  sent: 'trigger' | 'acknowledge' | null;
  ping_id: string | null;
  title: string;
}

export interface IncidentAsk {
  destination_id: string;
  card_id: string;
  incident_id: string;
  is_unattended: boolean;
}

const COLUMNS: Record<keyof Incident, Column<Incident>> = {
  id: 'uuid',
  destination_id: 'uuid',
  cause: 'text',
  sole_agent_id: 'uuid',
  fleets: ['text[]', ({ fleets }) => arrayText(fleets)],
  rank: 'smallint',
  reason: ['json', ({ reason }) => reason && JSON.stringify(reason)],
  is_matched: 'boolean',
  is_requested: 'boolean',
  is_due: 'boolean',
  round: 'int',
  sent: 'text',
  ping_id: 'uuid',
  title: 'text',
};

export function saveIncidents(incidents: readonly Incident[]): Sql {
  return sql`${insertInto('incidents', incidents, COLUMNS)} ON CONFLICT (id) DO UPDATE
    SET (sole_agent_id, fleets, rank, reason, is_matched, is_requested, is_due, round, sent, ping_id, title) = (
      excluded.sole_agent_id, excluded.fleets, excluded.rank, excluded.reason, excluded.is_matched,
      excluded.is_requested, excluded.is_due, excluded.round, excluded.sent, excluded.ping_id, excluded.title)`;
}

export function deleteIncidents(ids: readonly string[]): Sql {
  return sql`DELETE FROM incidents WHERE id = ANY(${arrayText(ids)}::uuid[])`;
}

/** An ask that was in another incident of its destination leaves that one. */
export function saveIncidentAsks(asks: readonly IncidentAsk[]): Sql {
  const columns = {
    destination_id: 'uuid',
    card_id: 'bigint',
    incident_id: 'uuid',
    is_unattended: 'boolean',
  };
  return sql`${insertInto('incident_asks', asks, columns)} ON CONFLICT (card_id, destination_id) DO UPDATE
    SET incident_id = excluded.incident_id, is_unattended = excluded.is_unattended`;
}

/** A destination's incidents that have one of these causes or cards, each with those of the cards that it has. */
export async function findIncidents(
  tx: Transaction,
  destinationId: string,
  causes: readonly string[],
  cardIds: readonly string[],
): Promise<(Incident & { card_ids: string[] })[]> {
  const found: Rows<Incident & { card_ids: string[] }> = sql`
    SELECT i.*, related.card_ids FROM (
      SELECT id, coalesce(array_agg(card_id::text) FILTER (WHERE card_id IS NOT NULL), '{}') AS card_ids FROM (
        SELECT id, NULL::bigint AS card_id FROM incidents
        WHERE cause = ANY(${arrayText(causes)}::text[]) AND destination_id = ${destinationId}::uuid
        UNION ALL
        SELECT incident_id, card_id FROM incident_asks
        WHERE card_id = ANY(${arrayText(cardIds)}::bigint[]) AND destination_id = ${destinationId}::uuid
      ) pairs GROUP BY id
    ) related JOIN incidents i ON i.id = related.id ORDER BY i.id`;
  return (await selectWhileLocked(tx, found))[0];
}

/** The incident `i` may need an event, and its last one has been delivered or given up. */
const IS_READY = sql`i.is_due AND NOT EXISTS (SELECT FROM pings WHERE id = i.ping_id AND status = 'pending' OFFSET 0)`;

export interface IncidentBacklog {
  id: string;
  /** How many of its pings are still being tried. */
  pending: number;
}

/** The destinations with an incident that is ready. */
export const INCIDENT_BACKLOGS: Rows<IncidentBacklog> = sql`
  SELECT d.id, (SELECT count(*) FROM pings WHERE destination_id = d.id AND status = 'pending') AS pending
  FROM destinations d WHERE d.owner IS NULL AND d.kind = 'pagerduty'
    AND EXISTS (SELECT FROM incidents i WHERE i.destination_id = d.id AND ${IS_READY} OFFSET 0)`;

export interface ReadyIncident extends Incident {
  has_asks: boolean;
  has_unattended_asks: boolean;
}

/**
 * Those that PagerDuty knows come first, since someone is being paged for them. Of the rest, each fleet's next
 * is its most urgent and oldest, and among those the newest leads, so that none waits for another fleet's storm.
 */
export async function listReadyIncidents(
  tx: Transaction,
  destinationId: string,
  limit: number,
): Promise<ReadyIncident[]> {
  const asks = sql`SELECT FROM incident_asks WHERE incident_id = i.id`;
  const ready: Rows<ReadyIncident> = sql`
    SELECT i.*, EXISTS (${asks}) AS has_asks, EXISTS (${asks} AND is_unattended) AS has_unattended_asks
    FROM unnest(ARRAY(
      SELECT id FROM incidents i WHERE destination_id = ${destinationId}::uuid AND ${IS_READY}
      ORDER BY sent IS NULL, row_number() OVER (PARTITION BY fleets[1], sent IS NULL ORDER BY rank DESC, id),
        rank DESC, id DESC
      LIMIT ${limit}
    )) WITH ORDINALITY chosen (id, place) JOIN incidents i ON i.id = chosen.id ORDER BY chosen.place`;
  return (await selectWhileLocked(tx, ready))[0];
}

export async function listUnattendedAskIds(
  db: Queryable,
  incidentId: string,
  limit: number,
): Promise<string[]> {
  const asks: Rows<{ id: string }> = sql`
    SELECT card_id::text AS id FROM incident_asks WHERE incident_id = ${incidentId}::uuid AND is_unattended LIMIT ${limit}`;
  return (await select(db, asks))[0].map(({ id }) => id);
}
