import { z } from 'zod';
import { choice } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { TimeOfDay, TimeZone } from '../input/time-of-day.ts';
import { WEEKDAYS, type Weekday } from './weekdays.ts';

const DAY_NAMES = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

/** People also write a day out in full. */
const Day = z.preprocess(
  (day) => (typeof day === 'string' ? (WEEKDAYS[DAY_NAMES.indexOf(day.trim().toLowerCase())] ?? day) : day),
  choice(WEEKDAYS),
) as z.ZodType<Weekday, Weekday>;

export const SentDigestSchedule = strictFields({
  days: z
    .array(Day)
    .min(1, 'Send at least one day, such as "mon".')
    .max(20)
    .overwrite((days) => WEEKDAYS.filter((day) => days.includes(day)))
    .default([...WEEKDAYS])
    .describe('Every day if left out'),
  at: TimeOfDay.describe('The time of day, such as "09:00"'),
  time_zone: TimeZone.describe('An IANA name, such as "Europe/Lisbon"'),
});

export const DigestSchedule = z
  .object({ days: z.array(z.enum(WEEKDAYS)), at: z.string(), time_zone: z.string() })
  .meta({ id: 'DigestSchedule' });
export type DigestSchedule = z.infer<typeof DigestSchedule>;
