import { expect, test } from 'vitest';
import { presetsAt } from './presets.ts';

/** A local time in May 2031, whose 5th is a Monday. */
const may = (day: number, hour = 0): Date => new Date(2031, 4, day, hour);

test.for([
  { now: may(12, 9), friday: 9, monday: 12 },
  { now: may(16, 17), friday: 9, monday: 12 },
  { now: may(16, 18), friday: 16, monday: 12 },
  { now: may(11, 23), friday: 9, monday: 5 },
])(
  'at $now the weekend began on the $friday, and last week ended on the $monday',
  ({ now, friday, monday }) => {
    expect(presetsAt(now)).toMatchObject({
      weekend: { since: may(friday, 18).toISOString() },
      lastWeek: { since: may(monday - 7).toISOString(), until: may(monday).toISOString() },
    });
  },
);
