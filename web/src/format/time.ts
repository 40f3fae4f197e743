import { shallowRef } from 'vue';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The current time, shared so that every relative time on the page updates together. */
export const now = shallowRef(Date.now());
setInterval(() => (now.value = Date.now()), 10_000);

/** For a time that the server refuses as past, though the browser's clock has not reached it. */
export const SLOW_CLOCK = "By the server's clock, that time has passed. Check this device's clock.";

type Instant = string | number | Date;

/** Rounds down to the largest whole unit: "45s", "12m", "3h", "5d". */
export function duration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.floor(ms / 1000))}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}

/** Formats a duration without rounding, in a form that the API accepts: "90s", "25h". */
export function period(seconds: number): string {
  const [unit, ms] = Object.entries({ d: DAY, h: HOUR, m: MINUTE }).find(
    ([, each]) => (seconds * 1000) % each === 0,
  ) ?? ['s', 1000];
  return `${(seconds * 1000) / ms}${unit}`;
}

/**
 * Returns "now" within the first minute, and for a future time, as when the server's clock is ahead of ours.
 */
export function age(time: string, at: number): string {
  const ms = at - Date.parse(time);
  return ms < MINUTE ? 'now' : duration(ms);
}

export function ago(time: string, at: number): string {
  const text = age(time, at);
  return text === 'now' ? 'just now' : `${text} ago`;
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });
const SHORT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export const fullTime = (time: Instant): string => FULL.format(new Date(time));
export const shortTime = (time: Instant): string => SHORT.format(new Date(time));

/** As a datetime-local field takes it. */
export function fieldValue(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
