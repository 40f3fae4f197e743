import type { PingReason } from '@agent-center/contracts';
import { allows, type Grant } from '../grant.ts';
import { type Queryable, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText, insertInto } from '../table.ts';

export interface PingedPerson {
  /** The key under which their devices are stored. */
  id: string;
  /** As in a card's `owner`. */
  name: string;
  /** Only an address that their identity provider has verified. */
  email?: string | null;
}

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
  return insertInto('addressed_pings', pings, {
    destination_id: ['uuid', ({ to }) => ('destination_id' in to ? to.destination_id : null)],
    person: ['json', ({ to }) => ('person' in to ? JSON.stringify(pick(to.person)) : null)],
    card_ids: ['bigint[]', ({ card_ids }) => arrayText(card_ids)],
    reason: ['json', ({ reason }) => JSON.stringify(reason)],
    created_at: ['timestamp', () => now],
  });
}

const pick = ({ id, name, email }: PingedPerson): PingedPerson => ({ id, name, email });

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
