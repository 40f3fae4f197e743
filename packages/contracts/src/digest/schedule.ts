import { z } from 'zod';
import { strictFields } from '../input/strict-fields.ts';
import { TimeOfDay, UnambiguousTimeZone } from '../input/time-of-day.ts';
import { daysIn, WEEKDAYS, type Weekday } from './weekdays.ts';

const MAX_DAYS = 20;
const MAX_TEXT = 100;

/** Days may be written as for `--digest-days`, in a list or in place of one. What is too long is left to be refused. */
function listOfDays(sent: unknown): unknown {
  const list: unknown = typeof sent === 'string' ? [sent] : sent;
  if (!Array.isArray(list) || list.length > MAX_DAYS) return list;
  const read = (item: unknown): unknown =>
    typeof item === 'string' && item.length <= MAX_TEXT ? daysIn(item) : item;
  return [...new Set(list.flatMap(read))];
}

const Days = z.preprocess(
  listOfDays,
  z
    .array(z.enum(WEEKDAYS))
    .min(1, 'Send at least one day, such as "mon".')
    .max(MAX_DAYS)
    .overwrite((days) => WEEKDAYS.filter((day) => days.includes(day))),
) as z.ZodType<Weekday[], Weekday[]>;

export const SentDigestSchedule = strictFields({
  days: Days.default([...WEEKDAYS]).describe('Every day if left out'),
  at: TimeOfDay.describe('The time of day, such as "09:00"'),
  time_zone: UnambiguousTimeZone.describe('An IANA name, such as "Europe/Lisbon"'),
});

export const DigestSchedule = z
  .object({ days: z.array(z.enum(WEEKDAYS)), at: z.string(), time_zone: z.string() })
  .meta({ id: 'DigestSchedule' });
export type DigestSchedule = z.infer<typeof DigestSchedule>;
