import type { CardTime, Period } from '@agent-center/contracts';
import { boundOf } from '@agent-center/contracts/period-bound';
import { presetNameOf } from './presets.ts';

/** What a card did in the period, for each of its times. */
export const TIME_NAMES: Record<CardTime, string> = {
  first_seen_at: 'Opened',
  last_seen_at: 'Last fired',
  waiting_since: 'Asked',
  archived_at: 'Archived',
};

function momentIn(period: Period, bound: keyof Period, now: Date): string | undefined {
  const typed = period[bound];
  const time = typed && boundOf(typed, bound, now, 'local');
  if (!time) return typed;
  const date = new Date(time);
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(undefined, {
    year,
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}

/** Names a period as the address holds it. It is undefined for all time. */
export function describePeriod(period: Period, now: Date): string | undefined {
  const [since, until] = [momentIn(period, 'since', now), momentIn(period, 'until', now)];
  const ends =
    since && until ? `${since} to ${until}` : since ? `Since ${since}` : until && `Before ${until}`;
  return presetNameOf(period, now) ?? ends;
}
