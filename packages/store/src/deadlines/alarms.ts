import { archived } from '../feed/archived.ts';
import type { FeedChange } from '../feed/change-feed.ts';
import type { Draft } from '../feed/draft.ts';

/** A card or an agent. */
interface Watched {
  /** The card that says that it went silent. */
  alarm_id: string | null;
}

export async function loadAlarms(feed: FeedChange, watched: readonly Watched[]): Promise<void> {
  const ids = watched.flatMap(({ alarm_id }) => alarm_id ?? []);
  if (ids.length > 0) await feed.loadCards(ids);
}

/** The alarm must have been loaded. */
export function clearAlarm(draft: Draft, { alarm_id }: Watched, at: string, by: string): void {
  const alarm = alarm_id ? draft.get(alarm_id) : undefined;
  if (alarm && !alarm.archived_at) draft.put(archived(alarm, at, by));
}
