import type { Transaction } from '@agent-center/store';
import {
  deleteDrafts,
  type DestinationBacklog,
  loadOpenAsks,
  type NoticePage,
  reopenNotices,
  resumeIncidentScan,
  settleNotices,
} from '@agent-center/store/pings';
import { openIncidents } from './open-incidents.ts';

/** Settles a page of a PagerDuty destination's notices, by opening incidents where others would get pings. */
export async function noticesToIncidents(
  tx: Transaction,
  { id: destination_id, draft }: DestinationBacklog,
  { cardIds, cards }: NoticePage,
): Promise<void> {
  // Only a worker that does not know PagerDuty starts a summary for it.
  if (draft) await reopenNotices(tx, destination_id, draft.ping_id);
  await resumeIncidentScan(tx);
  const open = await loadOpenAsks(
    tx,
    cards.map(({ id }) => id),
  );
  await openIncidents(tx, destination_id, [...open.values()], null);

  const notices = cardIds.map((card_id) => ({ destination_id, card_id, ping_id: null }));
  const covered = notices.filter(({ card_id }) => open.has(card_id));
  const dropped = notices.filter(({ card_id }) => !open.has(card_id));
  await settleNotices(tx, [{ covered, dropped, blockers: [], lone: [] }], deleteDrafts([destination_id]));
}
