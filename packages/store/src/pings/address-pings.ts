import type { PingReason } from '@agent-center/contracts';
import { allows, type Grant } from '../grant.ts';
import { type Queryable, type Rows, select, sql, type Sql } from '../sql.ts';
import { addAddressedRows, type PingedPerson } from './addressed-queue.ts';

/** A ping that goes to a destination or a person whatever their own match, and whether or not its asks were read. */
export interface AddressedPing {
  to: { destination_id: string } | { person: PingedPerson };
  /**
   * One ask, the asks of a blocker, or a selection. The ping tells of these alone, so pass only those that the
   * recipient may know of.
   */
  card_ids: readonly string[];
  reason: PingReason;
}

/**
 * The write that leaves pings for a worker to word and send. It takes no lock and cannot fail on a destination
 * that was deleted, so it suits any transaction. Those for one recipient and reason that come together are
 * sent as one summary.
 */
export function addressPings(pings: readonly AddressedPing[], now: string): Sql {
  return addAddressedRows(
    pings.map(({ to, card_ids, reason }) => ({
      destination_id: 'destination_id' in to ? to.destination_id : null,
      person: 'person' in to ? { id: to.person.id, name: to.person.name, email: to.person.email } : null,
      card_ids: [...card_ids],
      reason,
      created_at: now,
    })),
  );
}

/** Whether a ping about any of these fleets would reach the person, on a device or by mail. */
export async function canReach(
  db: Queryable,
  { id, email }: PingedPerson,
  fleets: readonly string[],
  hasMail: boolean,
): Promise<boolean> {
  if (hasMail && email) return true;
  const devices: Rows<{ fleets: Grant }> = sql`
    SELECT fleets FROM destinations WHERE owner = ${id} AND lapses_at > ${new Date().toISOString()}::timestamp`;
  const [found] = await select(db, devices);
  return found.some((device) => fleets.some((fleet) => allows(device.fleets, fleet)));
}
