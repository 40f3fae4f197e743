import { isRecord } from '@agent-center/contracts';
import { z } from 'zod';

/** Reads a string or a number as trimmed text. Anything else gives "". */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

const SourceTime = z.iso.datetime({ offset: true });

/**
 * Reads an RFC 3339 time and returns it in UTC. Years before 1000 give undefined, because senders written in
 * Go use the year 1 for a time that is not set.
 */
export function timeOf(value: unknown): string | undefined {
  const sent = SourceTime.safeParse(textOf(value).toUpperCase()).data;
  const time = sent && new Date(sent).toISOString();
  return time && /^[1-9]\d{3}-/.test(time) ? time : undefined;
}

/** The latest of those values that are times. */
export function latestOf(...values: unknown[]): string | undefined {
  return values.map(timeOf).filter(Boolean).sort().at(-1);
}
