import { z } from 'zod';

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const UNITS = 's|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?';
const PART = new RegExp(String.raw`(\d+(?:\.\d+)?) ?(${UNITS})(?![a-z]) ?`, 'gy');
const MAX_LENGTH = 40;

/** Converts "90", "25h", "1h30m" or "2 days" to seconds. Returns NaN for anything else. */
export function secondsOf(duration: string): number {
  const text = duration.trim().toLowerCase();
  if (!text || text.length > MAX_LENGTH) return NaN;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  if (text.replace(PART, '')) return NaN;
  return [...text.matchAll(PART)].reduce(
    (seconds, [, amount, unit = '']) => seconds + Number(amount) * (UNIT_SECONDS[unit.charAt(0)] ?? NaN),
    0,
  );
}

/**
 * Parses a duration into whole seconds, from `min` up to `max`. Its JSON Schema is a plain string and
 * not a union, so that every MCP host accepts it.
 */
export function duration(max: string, min = '1s'): z.ZodType<number, string | number> {
  const error = `Send a duration from ${min} to ${max}, such as "90s", "15m" or "25h", or a number of seconds.`;
  return z
    .preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string({ error }))
    .transform(secondsOf)
    .refine((seconds) => seconds >= secondsOf(min) && seconds <= secondsOf(max), error)
    .transform(Math.round) as never;
}

/** Formats a duration in the largest unit that divides it exactly: "90s", "30m", "25h", "7d". */
export function formatDuration(seconds: number): string {
  const unit = ['d', 'h', 'm'].find((name) => seconds % (UNIT_SECONDS[name] ?? 1) === 0) ?? 's';
  return `${seconds / (UNIT_SECONDS[unit] ?? 1)}${unit}`;
}
