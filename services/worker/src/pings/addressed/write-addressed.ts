import { newMessageId } from '@agent-center/contracts';
import { type Database, type NewEntry, recordEntries } from '@agent-center/store';
import {
  addAddressedRows,
  addPings,
  type AddressedRow,
  findDestination,
  listDevicesOf,
  loadOpenAsks,
  type NewPing,
  renewMailDestination,
  resumeIncidentScan,
  takeAddressedRows,
  withPingsLock,
} from '@agent-center/store/pings';
import { subjectsOf } from '../about.ts';
import { openIncidents } from '../incidents/open-incidents.ts';
import { isQuiet } from '../quiet-hours.ts';
import { foldIntoTopics } from '../topics.ts';
import { contentAbout } from './addressed-content.ts';
import { combine, currentAsksOf } from './plan-addressed.ts';

const cardIdsIn = (rows: readonly AddressedRow[]): string[] => rows.flatMap(({ card_ids }) => card_ids);

/** Hands a page of the pings for people on to their devices and their mail. One that reaches nobody says so in the timeline. */
export function routeToPeople(db: Database, hasMail: boolean): Promise<void> {
  return withPingsLock(db, async (tx) => {
    const now = new Date();
    const rows = await takeAddressedRows(tx, null);
    const people = new Map(rows.flatMap(({ person }) => (person ? [[person.id, person] as const] : [])));
    const devices = await listDevicesOf(tx, [...people.keys()], now);
    const mailIds = new Map<string, string>();
    for (const { id, email } of people.values())
      if (hasMail && email) mailIds.set(id, (await renewMailDestination(tx, id, email, now)).id);

    const open = await loadOpenAsks(tx, cardIdsIn(rows));
    const routed: AddressedRow[] = [];
    const unreached: NewEntry[] = [];
    for (const row of rows) {
      if (!row.person) continue;
      const { id: personId, name } = row.person;
      const ids = devices
        .filter(({ owner, fleets }) => owner === personId && currentAsksOf(row, open, fleets).length > 0)
        .map(({ id }) => id)
        .concat(mailIds.get(personId) ?? []);
      routed.push(...ids.map((destination_id) => ({ ...row, destination_id })));
      // A step's own entry says that it reached nobody.
      if (ids.length > 0 || row.reason.kind === 'escalation') continue;
      for (const subject of subjectsOf(foldIntoTopics(currentAsksOf(row, open))))
        unreached.push({ ...subject, at: now.toISOString(), event: { kind: 'ping_failed', to: name } });
    }
    if (routed.length > 0) await tx.$executeRaw(addAddressedRows(routed));
    if (unreached.length > 0) await tx.$executeRaw(recordEntries(unreached));
  });
}

/** Puts a page of a destination's addressed pings into words. For PagerDuty it opens incidents instead. */
export function writeAddressedPings(db: Database, destinationId: string): Promise<NewPing[]> {
  return withPingsLock(db, async (tx) => {
    const now = new Date();
    const destination = await findDestination(tx, destinationId);
    const stepsOnly = isQuiet(destination?.quiet_hours ?? null, now.getTime());
    const rows = await takeAddressedRows(tx, destinationId, { stepsOnly });
    if (!destination || destination.gone_at) return [];

    if (destination.kind === 'pagerduty') await resumeIncidentScan(tx);
    const open = await loadOpenAsks(tx, cardIdsIn(rows));
    // A device gets only what its owner may still read. For the others, whoever addressed the ping has checked.
    const fleets = destination.kind === 'push' ? destination.fleets : 'all';
    const planned = combine(rows.map((row) => ({ ...row, asks: currentAsksOf(row, open, fleets) })));

    const pings: NewPing[] = [];
    for (const { asks, reason } of planned) {
      if (destination.kind === 'pagerduty') {
        await openIncidents(tx, destinationId, asks, reason);
        continue;
      }
      const content = await contentAbout(tx, asks, reason);
      if (!content) continue;
      pings.push({
        id: newMessageId(Date.now()),
        destination_id: destinationId,
        content: { ...content, person: rows[0]?.person?.name },
        created_at: now.toISOString(),
      });
    }
    await addPings(tx, pings);
    return pings;
  });
}
