import { z } from 'zod';
import { line } from './input.ts';

const TYPED_TIME = /^(\d\d?)(?::(\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?$/i;

/** Writes "9:00", "09:00:00" and "9am" as "09:00". A bare "9" is left alone, since it may be either half of the day. */
function on24HourClock(typed: string): string {
  const [, hour = '', minute, half] = TYPED_TIME.exec(typed) ?? [];
  if (!half) return minute ? `${hour.padStart(2, '0')}:${minute}` : typed;
  if (Number(hour) > 12) return typed;
  const hours = (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
  return `${String(hours).padStart(2, '0')}:${minute ?? '00'}`;
}

const timeAdvice = 'Send a time of day such as "22:00".';

export const TimeOfDay = z
  .string(timeAdvice)
  .trim()
  .overwrite(on24HourClock)
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, timeAdvice);

function resolvedZone(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Corrects only case and spaces, because Intl would also turn Asia/Kolkata into its old name. */
function properlySpelt(typed: string): string {
  const name = typed.replaceAll(' ', '_');
  const resolved = resolvedZone(name);
  return resolved?.toLowerCase() === name.toLowerCase() ? resolved : name;
}

export const TimeZone = line(60)
  .overwrite(properlySpelt)
  .refine(resolvedZone, { error: 'Send a time zone such as "Europe/Lisbon".', abort: true });

/** For a zone that a person types. Intl takes BST for Bangladesh, and EST for a zone with no summer time. */
export const UnambiguousTimeZone = TimeZone.refine(
  (name) => !/^(?!UTC|GMT|[CEW]ET)[A-Z]{3}$/i.test(name),
  'An abbreviation can mean several time zones. Send a name such as "Europe/London" or "America/New_York".',
);
