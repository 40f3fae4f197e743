import { expect, test } from 'vitest';
import { digestFieldsOf } from './digest-options.ts';

test('a change keeps the parts of the schedule that it does not name', () => {
  const before = { days: ['mon' as const], at: '09:00', time_zone: 'Asia/Tokyo' };

  expect(digestFieldsOf({ digest: '10:00' }, before).digest).toEqual({ ...before, at: '10:00' });
  expect(digestFieldsOf({}, before).digest).toBeUndefined();
  expect(() => digestFieldsOf({ timeZone: 'UTC' }, null)).toThrow('--digest 09:00');
});
