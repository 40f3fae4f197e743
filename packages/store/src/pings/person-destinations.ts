import { randomUUID } from 'node:crypto';
import { DEVICE_EXPIRY_DAYS } from '@agent-center/contracts';
import type { Transaction } from '../database.ts';
import {
  listDestinations,
  saveDestination,
  type StoredDestination,
  toStoredDestination,
} from './destinations.ts';

export const mailtoOf = (addresses: readonly string[]): string =>
  `mailto:${addresses.map(encodeURIComponent).join()}`;

export const addressesIn = (mailto: string): string[] =>
  mailto.slice('mailto:'.length).split(',').map(decodeURIComponent);

/** The devices of these people that have not expired. */
export async function listDevicesOf(tx: Transaction, ids: string[], now: Date): Promise<StoredDestination[]> {
  const rows = await tx.destination.findMany({ where: { owner: { in: ids }, lapses_at: { gt: now } } });
  return rows.map(toStoredDestination);
}

/**
 * Every ping has a destination, so a person who is mailed gets one for their address. It follows no fleet, is
 * not listed among their devices, and expires as a device does.
 */
export async function renewMailDestination(
  tx: Transaction,
  personId: string,
  email: string,
  now: Date,
): Promise<StoredDestination> {
  const owner = `mail:${personId}`;
  const [existing] = await listDestinations(tx, owner);
  return saveDestination(tx, {
    id: existing?.id ?? randomUUID(),
    kind: 'email',
    name: 'E-mail',
    url: mailtoOf([email]),
    secret: null,
    match: {},
    min_priority: 'min',
    quiet_hours: null,
    owner,
    fleets: [],
    digest: null,
    created_at: existing?.created_at ?? now.toISOString(),
    lapses_at: new Date(now.getTime() + DEVICE_EXPIRY_DAYS * 86_400_000).toISOString(),
    gone_at: null,
  });
}
