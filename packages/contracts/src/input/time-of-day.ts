import { z } from 'zod';
import { line } from './input.ts';

export const TimeOfDay = z
  .string()
  .trim()
  .overwrite((time) => time.padStart(5, '0'))
  .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Send a time of day such as "22:00".');

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const TimeZone = line(60).refine(isTimeZone, 'Send a time zone such as "Europe/Lisbon".');
