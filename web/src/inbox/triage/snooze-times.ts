import { HOUR } from '../../format/time.ts';

export interface Preset {
  label: string;
  until: Date;
}

/** By the calendar and not by hours, so that it is nine o'clock also when the clocks change. */
function morning(from: Date, daysAhead: number): Date {
  return new Date(from.getFullYear(), from.getMonth(), from.getDate() + daysAhead, 9);
}

export function presetsAt(now: Date): Preset[] {
  const later = (ms: number): Date => new Date(now.getTime() + ms);
  // Someone on call in the small hours means the morning that is coming.
  const isNight = now.getHours() < 5;
  return [
    { label: 'In an hour', until: later(HOUR) },
    { label: 'In 4 hours', until: later(4 * HOUR) },
    { label: isNight ? 'This morning' : 'Tomorrow morning', until: morning(now, isNight ? 0 : 1) },
    { label: 'Next Monday', until: morning(now, (8 - now.getDay()) % 7 || 7) },
  ];
}
