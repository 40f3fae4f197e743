import type { Card } from '../cards/card.ts';
import type { StoredCard } from '../cards/fields.ts';
import { archived, byAgent } from './archive.ts';

/** An alarm that has no cause any more, with when that came about and who brought it about. */
export interface AlarmEnd {
  alarm_id: string;
  at: string;
  by: Card['triaged_by'];
}

/** A card's alarm ends when the card fires again, or is archived. */
export function alarmEndOf(before: StoredCard, after: StoredCard): AlarmEnd | undefined {
  const { alarm_id } = before;
  if (!alarm_id || after.alarm_id === alarm_id) return undefined;
  if (after.occurrences > before.occurrences)
    return { alarm_id, at: after.last_seen_at, by: byAgent(after.agent_slug) };
  return after.archived_at ? { alarm_id, at: after.archived_at, by: after.triaged_by } : undefined;
}

/** It is the same object if someone has archived the alarm already. */
export function afterAlarmEnded(alarm: StoredCard, { at, by }: Omit<AlarmEnd, 'alarm_id'>): StoredCard {
  return alarm.archived_at ? alarm : archived(alarm, at, by);
}
