import type { Period } from '@agent-center/contracts';

const FRIDAY = 5;
const EVENING_HOUR = 18;

/** The last time, up to `now`, that the browser's clock showed this hour on this day of the week. */
export function latest(weekday: number, hour: number, now: Date): Date {
  const daysAgo = (now.getDay() - weekday + 7) % 7;
  const isStillToCome = daysAgo === 0 && now.getHours() < hour;
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - (isStillToCome ? 7 : daysAgo), hour);
}

export const sinceFridayEvening = (now: Date): Period => ({
  since: latest(FRIDAY, EVENING_HOUR, now).toISOString(),
});

/** The periods that a menu offers, by name, as the address holds them. */
export function periodsAt(now: Date): Record<string, Period> {
  return {
    'Last hour': { since: '1h' },
    'Last 24 hours': { since: '24h' },
    Today: { since: 'today' },
    Yesterday: { since: 'yesterday', until: 'yesterday' },
    'Since Friday evening': sinceFridayEvening(now),
    'Last 7 days': { since: '7d' },
    'Last 30 days': { since: '30d' },
  };
}

export function presetNameOf({ since, until }: Period, now: Date): string | undefined {
  return Object.entries(periodsAt(now)).find(([, each]) => each.since === since && each.until === until)?.[0];
}
