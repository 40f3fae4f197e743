import { newMessageId } from '@agent-center/contracts';
import type { Database, Transaction } from '@agent-center/store';
import {
  addPings,
  countPendingPings,
  deleteIncidents,
  type Incident,
  type IncidentAction,
  listReadyIncidents,
  listUnattendedAskIds,
  loadOpenAsks,
  type NewPing,
  type PingContent,
  saveIncidents,
  withPingsLock,
} from '@agent-center/store/pings';
import { contentAbout } from '../addressed/addressed-content.ts';
import { nextEventOf } from './incident-rules.ts';

/**
 * PagerDuty takes about 120 events a minute for a routing key. With so few under way, a storm waits here, where
 * an ask that is resolved meanwhile needs no event at all.
 */
export const MAX_PENDING_EVENTS = 3;
const INCIDENTS_PER_TURN = 200;
/** A trigger counts at most this many of a blocker's asks. */
const MAX_COUNTED_ASKS = 10_000;

const LABELS = { acknowledge: 'Acknowledged', resolve: 'Resolved' };

/** Undefined if its asks were dealt with since the last scan. */
async function triggerOf(tx: Transaction, { id, reason }: Incident): Promise<PingContent | undefined> {
  const open = await loadOpenAsks(tx, await listUnattendedAskIds(tx, id, MAX_COUNTED_ASKS));
  const asks = [...open.values()].filter(({ is_unattended }) => is_unattended);
  return contentAbout(tx, asks, reason);
}

function followUpOf({ title }: Incident, action: Exclude<IncidentAction, 'trigger'>): PingContent {
  const fields = { text: '', priority: 'normal', path: '/', count: 0 } as const;
  return { ...fields, kind: 'card', title: `${LABELS[action]}: ${title}`, cards: [] };
}

/**
 * Writes the next event of some of a destination's incidents, each as a ping. While the scan is behind, none
 * ends, because an ask may have joined its blocker among the changes that are not scanned yet.
 */
export function writeIncidentEvents(
  db: Database,
  destination_id: string,
  isScanBehind: boolean,
): Promise<{ pings: NewPing[]; hasChanged: boolean }> {
  return withPingsLock(db, async (tx) => {
    const room = MAX_PENDING_EVENTS - (await countPendingPings(tx, destination_id));
    const pings: NewPing[] = [];
    const changed: Incident[] = [];
    const over: string[] = [];
    for (const incident of await listReadyIncidents(tx, destination_id, INCIDENTS_PER_TURN)) {
      const { action, after } = nextEventOf(incident);
      if (!after && isScanBehind) continue;
      let sent = {};
      if (action) {
        if (pings.length >= room) continue;
        const content = action === 'trigger' ? await triggerOf(tx, incident) : followUpOf(incident, action);
        if (!content) continue;
        const [id, now] = [newMessageId(Date.now()), new Date().toISOString()];
        const event = { action, id: incident.id, round: incident.round, fleets: incident.fleets };
        pings.push({ id, destination_id, content: { ...content, incident: event }, created_at: now });
        sent = { ping_id: id, title: action === 'trigger' ? content.title : incident.title };
      }
      if (after) changed.push({ ...after, ...sent });
      else over.push(incident.id);
    }
    await addPings(tx, pings);
    if (changed.length > 0) await tx.$executeRaw(saveIncidents(changed));
    if (over.length > 0) await tx.$executeRaw(deleteIncidents(over));
    return { pings, hasChanged: changed.length + over.length > 0 };
  });
}
