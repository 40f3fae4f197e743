import type { Range } from '@agent-center/contracts';

export const MINUTE_MS = 60_000;
export const [MINUTE, HOUR, DAY] = [1, 60, 24 * 60];

/**
 * A span is the length of time that one row of a rollup covers. Everything is counted by the minute, the hour
 * and the day, and each is kept a little longer than any plot reads it. All these lengths are in minutes.
 */
export const SPANS = [
  { span: MINUTE, keptFor: 2 * HOUR },
  { span: HOUR, keptFor: 8 * DAY },
  { span: DAY, keptFor: 31 * DAY },
];

/** The start, in UTC, of the `span` minutes that hold `time`. */
export function startOf(span: number, time: number): number {
  return time - (time % (span * MINUTE_MS));
}

export const isoOf = (time: number): string => new Date(time).toISOString();

const STEPS: Record<Range, { span: number; step: number; steps: number }> = {
  '1h': { span: MINUTE, step: MINUTE, steps: 60 },
  '24h': { span: HOUR, step: HOUR, steps: 24 },
  '7d': { span: HOUR, step: 6 * HOUR, steps: 28 },
  '30d': { span: DAY, step: DAY, steps: 30 },
};

/** The stretch of time that a plot shows, in steps that each sum one or more spans. */
export interface Window {
  span: number;
  step: number;
  /** The start of each step. */
  starts: string[];
  /** The start of its first span. */
  from: string;
  /** The start of its last span. */
  to: string;
}

export type SpanRange = Pick<Window, 'span' | 'from' | 'to'>;

export function windowOf(range: Range, now: Date): Window {
  const { span, step, steps } = STEPS[range];
  const from = startOf(step, now.getTime()) - (steps - 1) * step * MINUTE_MS;
  const starts = Array.from({ length: steps }, (_, index) => isoOf(from + index * step * MINUTE_MS));
  return { span, step, starts, from: isoOf(from), to: isoOf(startOf(span, now.getTime())) };
}
