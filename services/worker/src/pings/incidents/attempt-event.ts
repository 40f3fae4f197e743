import type { Database } from '@agent-center/store';
import {
  listUnattendedAskIds,
  type PendingPing,
  reopenNotices,
  saveIncidents,
  withPingsLock,
} from '@agent-center/store/pings';
import { blankIncident } from './incident-rules.ts';

// What sending to PagerDuty needs besides the request.

/** A worker that does not know PagerDuty wrote it. Nothing would resolve its incident, so its cards start again. */
export async function withdrawIfUntracked(db: Database, ping: PendingPing): Promise<boolean> {
  const { destination, content } = ping;
  if (destination.kind !== 'pagerduty' || content.incident || content.kind === 'test') return false;
  await withPingsLock(db, async (tx) => {
    await reopenNotices(tx, destination.id, ping.id);
    await tx.ping.deleteMany({ where: { id: ping.id } });
  });
  return true;
}

/** A trigger that is still being tried must not page anyone for an ask that has been dealt with meanwhile. */
export async function dropIfOutdated(db: Database, { content, attempts }: PendingPing): Promise<boolean> {
  if (content.incident?.action !== 'trigger' || attempts === 0) return false;
  const { id } = content.incident;
  if ((await listUnattendedAskIds(db, id, 1)).length > 0) return false;
  // PagerDuty may never have heard of it, so it must be triggered if its ask is released before the next event.
  await withPingsLock(db, (tx) =>
    tx.incident.updateMany({ where: { id }, data: { is_requested: true, is_due: true } }),
  );
  return true;
}

/** A test opens a real incident. Stored with no asks, it is resolved like any other. */
export async function trackTestIncident(
  db: Database,
  { id, destination, content }: PendingPing,
): Promise<void> {
  if (destination.kind !== 'pagerduty' || content.kind !== 'test') return;
  const incident = blankIncident(id, destination.id, '');
  await db.$executeRaw(saveIncidents([{ ...incident, sent: 'trigger', ping_id: id, title: content.title }]));
}
