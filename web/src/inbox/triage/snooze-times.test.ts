import { expect, test } from 'vitest';
import { fieldValue } from '../../format/time.ts';
import { presetsAt } from './snooze-times.ts';

test.each([
  ['a Friday evening', '2027-01-29T22:00', ['2027-01-30T09:00', '2027-02-01T09:00']],
  ['the small hours of a Sunday', '2027-01-31T03:00', ['2027-01-31T09:00', '2027-02-01T09:00']],
  ['a Monday', '2027-02-01T08:00', ['2027-02-02T09:00', '2027-02-08T09:00']],
])('the mornings offered on %s', (_, now, mornings) => {
  expect(
    presetsAt(new Date(now))
      .slice(2)
      .map(({ until }) => fieldValue(until)),
  ).toEqual(mornings);
});
