import type { DestinationKind, Match, Priority, QuietHours } from '@agent-center/contracts';
import { type Destination as DestinationRow, Prisma } from '../../generated/client.ts';
import { lockCounter } from '../version-counters.ts';
import type { Transaction } from '../database.ts';
import type { StoredDigest } from '../digest/schedule.ts';
import type { Grant } from '../grant.ts';
import { iso, type Rows, sql } from '../sql.ts';

/** Where pings go: a reader's device, or a shared destination that an admin added. */
export interface StoredDestination {
  id: string;
  kind: 'push' | DestinationKind;
  name: string;
  url: string;
  secret: string | null;
  match: Match;
  min_priority: Priority;
  quiet_hours: QuietHours | null;
  /** The reader whose device it is. Null for a shared destination. */
  owner: string | null;
  /** The fleets whose cards it gets by its own match. With none, it gets only the pings that are addressed to it. */
  fleets: Grant;
  /** Only a shared destination can have a schedule of digests. */
  digest: StoredDigest | null;
  created_at: string;
  /** When a device expires unless its browser registers again. */
  lapses_at: string | null;
  /** When a shared destination answered 410 Gone. It gets no pings until a test succeeds. */
  gone_at: string | null;
}

export function toStoredDestination(row: DestinationRow): StoredDestination {
  return {
    ...row,
    kind: row.kind as StoredDestination['kind'],
    match: row.match as Match,
    min_priority: row.min_priority as Priority,
    quiet_hours: row.quiet_hours as QuietHours | null,
    fleets: row.fleets as Grant,
    digest: row.digest as StoredDigest | null,
    created_at: row.created_at.toISOString(),
    lapses_at: row.lapses_at?.toISOString() ?? null,
    gone_at: row.gone_at?.toISOString() ?? null,
  };
}

/**
 * The destinations that follow some fleet, and are neither gone nor expired. It is SQL so that larger statements
 * can include it.
 */
export function activeDestinations(now: string): Rows<StoredDestination> {
  return sql`
    SELECT id, kind, name, url, secret, match, min_priority, quiet_hours, owner, fleets, digest,
      ${iso('created_at')} AS created_at, ${iso('lapses_at')} AS lapses_at, ${iso('gone_at')} AS gone_at
    FROM destinations d
    WHERE fleets <> '[]' AND gone_at IS NULL AND (lapses_at IS NULL OR lapses_at > ${now}::timestamp)
    ORDER BY d.created_at, id`;
}

/** Lists a reader's devices or, if `owner` is null, the shared destinations. */
export async function listDestinations(db: Transaction, owner: string | null): Promise<StoredDestination[]> {
  const rows = await db.destination.findMany({
    where: { owner },
    orderBy: [{ created_at: 'asc' }, { id: 'asc' }],
  });
  return rows.map(toStoredDestination);
}

/** Keeps other writers of destinations out until the transaction ends. */
export async function lockDestinations(tx: Transaction): Promise<void> {
  await lockCounter(tx, 'pings');
  // The feed is not scanned while no destination is active. Skip to its end, so that the first destination
  // does not start with a scan of every older card.
  await tx.$executeRaw`
    UPDATE clocks SET version = (SELECT version FROM clocks WHERE name = 'feed')
    WHERE name = 'pings' AND NOT EXISTS (${activeDestinations(new Date().toISOString())})`;
}

export async function saveDestination(
  tx: Transaction,
  destination: StoredDestination,
): Promise<StoredDestination> {
  const { quiet_hours, digest } = destination;
  const data = {
    ...destination,
    quiet_hours: quiet_hours ?? Prisma.DbNull,
    digest: digest ? { ...digest } : Prisma.DbNull,
  };
  await tx.destination.upsert({ where: { id: destination.id }, create: data, update: data });
  return destination;
}

/**
 * A new PagerDuty key may be another service's, so the incidents that nobody attends to are triggered again. If it
 * is the same service, that changes nothing there.
 */
export async function saveChangedDestination(
  tx: Transaction,
  before: StoredDestination,
  after: StoredDestination,
): Promise<StoredDestination> {
  if (after.kind === 'pagerduty' && after.secret !== before.secret)
    await tx.incident.updateMany({
      where: { destination_id: after.id, sent: 'trigger' },
      data: { is_requested: true, is_due: true },
    });
  return saveDestination(tx, after);
}

export async function deleteDestinations(
  db: Transaction,
  where: { id: string } | { owner: string } | { kind: 'push'; url: string },
): Promise<void> {
  await db.$transaction(async (tx) => {
    // Without the lock, this could deadlock with a worker that is writing notices for these destinations.
    await lockCounter(tx, 'pings');
    await tx.destination.deleteMany({ where });
  });
}

export async function setGoneAt(db: Transaction, id: string, gone_at: Date | null): Promise<void> {
  await db.destination.updateMany({ where: { id }, data: { gone_at } });
}

/** Called when a person signs on, so that their devices get only the fleets that their groups now grant. */
export async function setDeviceFleets(db: Transaction, owner: string, fleets: Grant): Promise<void> {
  await db.destination.updateMany({ where: { owner }, data: { fleets } });
}
