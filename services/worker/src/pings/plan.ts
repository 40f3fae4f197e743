import type { DestinationBacklog, SummaryDraft } from '@agent-center/store/pings';
import { isQuiet } from './quiet-hours.ts';
import { byImportance, emptyDraft, withPage } from './summary-draft.ts';
import type { PageTopics } from './topics.ts';

export const MAX_AT_ONCE = 3;
const MAX_PER_MINUTE = 5;
/** A burst of cards is over when none has joined it for this long. */
const DEBOUNCE_MS = 2000;
export const MAX_HOLD_MS = 30_000;

/**
 * A few cards are sent at once. A burst is held until it is over, so that it goes as one summary.
 * A summary that has been begun is always finished, and PagerDuty gets no summaries.
 */
export function isDue(backlog: DestinationBacklog, now: number): boolean {
  const since = (time: string | null): number => (time ? now - Date.parse(time) : Infinity);
  if (backlog.draft || backlog.kind === 'pagerduty') return true;
  if (isQuiet(backlog.quiet_hours, now)) return false;
  if (since(backlog.first_at) >= MAX_HOLD_MS) return true;
  if (backlog.pings_in_last_minute >= MAX_PER_MINUTE) return false;
  return (
    since(backlog.last_at) >= DEBOUNCE_MS ||
    (backlog.notices <= MAX_AT_ONCE && since(backlog.last_ping_at) >= DEBOUNCE_MS)
  );
}

/**
 * The pings for a draft and its last page, the most urgent first. A few topics get a ping each, and more share a
 * summary. The first ping has the draft's id.
 */
export function planPings(
  draft: SummaryDraft,
  lastPage: PageTopics,
  pingsInLastMinute: number,
  newId: () => string,
): SummaryDraft[] {
  const whole = withPage(draft, lastPage);
  if (whole.topics === 0) return [];
  const maxPings = Math.min(MAX_AT_ONCE, MAX_PER_MINUTE - pingsInLastMinute);
  // The notices of earlier pages already name the draft's ping.
  if (whole.topics > maxPings || draft.topics > 0) return [whole];
  return lastPage.topics.toSorted(byImportance).map((topic, index) =>
    withPage(emptyDraft(index === 0 ? draft.ping_id : newId(), draft.until), {
      topics: [topic],
      continued: 0,
    }),
  );
}
