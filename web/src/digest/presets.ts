import type { Period } from '@agent-center/contracts';

export const PRESET_NAMES = {
  day: 'Last 24 hours',
  weekend: 'Since Friday evening',
  week: 'Last 7 days',
  lastWeek: 'Last week',
};
export type Preset = keyof typeof PRESET_NAMES;

const [MONDAY, FRIDAY] = [1, 5];
const EVENING_HOUR = 18;

/** The last time, up to `now`, that the browser's clock showed this hour on this day of the week. */
function latest(weekday: number, hour: number, now: Date): Date {
  const daysAgo = (now.getDay() - weekday + 7) % 7;
  const isStillToCome = daysAgo === 0 && now.getHours() < hour;
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - (isStillToCome ? 7 : daysAgo), hour);
}

/** Each preset's period, as the address holds it. Last week is from Monday to Sunday. */
export function presetsAt(now: Date): Record<Preset, Period> {
  const monday = latest(MONDAY, 0, now);
  const mondayBefore = latest(MONDAY, 0, new Date(monday.getTime() - 1));
  return {
    day: {},
    weekend: { since: latest(FRIDAY, EVENING_HOUR, now).toISOString() },
    week: { since: '7d' },
    lastWeek: { since: mondayBefore.toISOString(), until: monday.toISOString() },
  };
}
