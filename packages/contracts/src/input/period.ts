import { z } from 'zod';
import { boundOf, type Period } from './period-bound.ts';

function boundField(bound: keyof Period): z.ZodType<string, string> {
  const error =
    'Send a day such as 2031-05-04, a month such as 2031-05, a time such as 2031-05-04T09:00+02:00, or an age in minutes, hours, days or weeks, such as 30d.';
  return z
    .string({ error })
    .max(60, error)
    .transform((typed) => boundOf(typed, bound, new Date()))
    .pipe(z.string({ error }));
}

export const periodFields = {
  since: boundField('since')
    .optional()
    .describe('A day, a month, a time or an age: 2031-05-04, 2031-05, 2031-05-04T09:00+02:00 or 30d'),
  until: boundField('until').optional().describe('As since. A day or a month is included to its end, in UTC'),
};
