import type { Card, Digest, LogQuery, Ping, PingReason, Priority } from '@agent-center/contracts';
import type { Prisma } from '../../generated/client.ts';
import type { Database, Transaction } from '../database.ts';
import { inPeriod, LOG_ORDERS } from '../period.ts';
import { empty, iso, type Rows, select, sql } from '../sql.ts';
import { table } from '../table.ts';
import { type EntrySubject, type NewEntry, recordEntries } from '../timeline/record-entries.ts';
import { type StoredDestination, toStoredDestination } from './destinations.ts';

export type IncidentAction = 'trigger' | 'acknowledge' | 'resolve';

/**
 * What a ping says, before it is put in its destination's format. It is stored, so new fields start optional.
 */
export interface PingContent {
  kind: 'card' | 'blocker' | 'summary' | 'digest' | 'test';
  title: string;
  text: string;
  priority: Priority;
  /** The path of the dashboard page that shows it. */
  path: string;
  /** How many cards it stands for. */
  count: number;
  /** The first few of them. */
  cards: Card[];
  /** Set if it was addressed, and not chosen by the destination's match. */
  reason?: PingReason;
  /** Whom it was addressed to, as in a card's `owner`. */
  person?: string;
  /** The timelines that show what came of it. */
  about?: EntrySubject[];
  /** For PagerDuty, the event that it is. */
  incident?: { action: IncidentAction; id: string; round: number; fleets: string[] };
  /** For a digest, what it tells, and the time zone in which it gives its period. */
  digest?: Digest;
  time_zone?: string;
  /** For mail, the recipients that need no further attempt. */
  accepted?: string[];
}

export interface NewPing {
  /** A UUIDv7. */
  id: string;
  destination_id: string;
  content: PingContent;
  created_at: string;
}

const toJson = (content: PingContent): Prisma.InputJsonObject => ({ ...content });

export async function addPings(db: Transaction, pings: readonly NewPing[]): Promise<void> {
  const data = pings.map((ping) => ({
    ...ping,
    content: toJson(ping.content),
    status: 'pending',
    attempts: 0,
  }));
  await db.ping.createMany({ data });
}

/** It leaves the rest of the content alone, since a text may have been erased from that meanwhile. */
export async function saveAcceptedRecipients(db: Database, id: string, accepted: string[]): Promise<void> {
  await db.$executeRaw`
    UPDATE pings SET news = (news::jsonb || ${JSON.stringify({ accepted })}::jsonb)::json WHERE id = ${id}::uuid`;
}

export function countPendingPings(db: Transaction, destination_id: string): Promise<number> {
  return db.ping.count({ where: { destination_id, status: 'pending' } });
}

export async function findDestination(db: Transaction, id: string): Promise<StoredDestination | undefined> {
  const row = await db.destination.findUnique({ where: { id } });
  return row ? toStoredDestination(row) : undefined;
}

/** The ids of the pings that wait to be sent, newest first. */
export function listPendingPings(db: Database, limit: number, beforeId?: string): Promise<{ id: string }[]> {
  const where = { status: 'pending', id: { lt: beforeId } };
  return db.ping.findMany({ where, select: { id: true }, orderBy: { id: 'desc' }, take: limit });
}

export interface PendingPing extends NewPing {
  attempts: number;
  destination: StoredDestination;
}

/** Gives undefined for a ping that was sent or has failed, or whose destination was deleted. */
export async function findPendingPings(db: Database, ids: string[]): Promise<(PendingPing | undefined)[]> {
  const pings = await db.ping.findMany({ where: { id: { in: ids }, status: 'pending' } });
  // This is not an `include`, which assumes that no destination is deleted between the two reads.
  const destinations = await db.destination.findMany({
    where: { id: { in: pings.map(({ destination_id }) => destination_id) } },
  });
  return ids.map((id) => {
    const ping = pings.find((each) => each.id === id);
    const destination = destinations.find((each) => each.id === ping?.destination_id);
    if (!ping || !destination) return undefined;
    return {
      id,
      destination_id: destination.id,
      content: ping.content as unknown as PingContent,
      attempts: ping.attempts,
      created_at: ping.created_at.toISOString(),
      destination: toStoredDestination(destination),
    };
  });
}

export type Attempt = Pick<Ping, 'id' | 'status' | 'detail'> & { entries: NewEntry[] };

export async function recordAttempts(db: Database, attempts: readonly Attempt[]): Promise<void> {
  const entries = attempts.flatMap((attempt) => attempt.entries);
  // A locked ping is being deleted along with its destination, and waiting for it could deadlock.
  await db.$executeRaw`
    ${entries.length > 0 ? sql`WITH recorded AS (${recordEntries(entries)})` : empty}
    UPDATE pings SET status = made.status, detail = made.detail, attempts = attempts + 1
    FROM ${table(attempts, { id: 'uuid', status: 'text', detail: 'text' })} made,
      LATERAL (SELECT id FROM pings WHERE id = made.id FOR UPDATE SKIP LOCKED) unlocked
    WHERE pings.id = unlocked.id`;
}

/**
 * Lists a destination's pings, newest first, starting at the id `from` or after the id `before`. It is SQL
 * because Prisma cannot select part of a JSON column, and the content holds whole cards.
 */
export async function listPings(
  db: Database,
  destinationId: string,
  query: Partial<LogQuery> & { limit: number; after?: string; from?: string },
): Promise<Ping[]> {
  const { order = 'newest', limit, after, from } = query;
  const { direction, follows } = LOG_ORDERS[order];
  const page: Rows<Ping> = sql`
    SELECT id, news->'title' AS title, news->'count' AS cards, status, attempts, detail, ${iso('created_at')} AS created_at
    FROM pings WHERE destination_id = ${destinationId}::uuid AND ${inPeriod(query, 'created_at')}
      AND ${after ? sql`id ${follows} ${after}::uuid` : sql`true`} AND ${from ? sql`id <= ${from}::uuid` : sql`true`}
    ORDER BY id ${direction} LIMIT ${limit}`;
  return (await select(db, page))[0];
}
