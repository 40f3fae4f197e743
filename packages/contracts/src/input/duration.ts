import { z } from 'zod';
import { secondsOf, UNIT_SECONDS } from './seconds.ts';

export { secondsOf };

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
