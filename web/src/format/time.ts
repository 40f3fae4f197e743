import { shallowRef } from 'vue';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** One clock for every age on the page. */
export const now = shallowRef(Date.now());
setInterval(() => (now.value = Date.now()), 10_000);

type Instant = string | number | Date;

/** In its largest unit: "45s", "12m", "3h", "5d". */
export function duration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.floor(ms / 1000))}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}

/** Exactly, as a person would type it: "90s", "25h". */
export function period(seconds: number): string {
  const [unit, ms] = Object.entries({ d: DAY, h: HOUR, m: MINUTE }).find(
    ([, each]) => (seconds * 1000) % each === 0,
  ) ?? ['s', 1000];
  return `${(seconds * 1000) / ms}${unit}`;
}

/** "now" within the first minute, and for a time from a clock that runs ahead of this one. */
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
