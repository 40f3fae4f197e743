import type { Period } from '@agent-center/contracts';
import { latest, sinceFridayEvening } from '../period/presets.ts';

export const PRESET_NAMES = {
  day: 'Last 24 hours',
  weekend: 'Since Friday evening',
  week: 'Last 7 days',
  lastWeek: 'Last week',
};
export type Preset = keyof typeof PRESET_NAMES;

const MONDAY = 1;

/** Each preset's period, as the address holds it. Last week is from Monday to Sunday. */
export function presetsAt(now: Date): Record<Preset, Period> {
  const monday = latest(MONDAY, 0, now);
  const mondayBefore = latest(MONDAY, 0, new Date(monday.getTime() - 1));
  return {
    day: {},
    weekend: sinceFridayEvening(now),
    week: { since: '7d' },
    lastWeek: { since: mondayBefore.toISOString(), until: monday.toISOString() },
  };
}
