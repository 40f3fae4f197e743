import { expect, test } from 'vitest';
import { afterSnoozeEnded } from './snooze.ts';

const [EARLIER, NOW] = ['2030-01-01T09:00:00.000Z', '2030-01-01T10:00:00.000Z'];

test.for([
  ['a card that a person snoozed', {}, NOW],
  ['an unread card that a rule snoozed', { rule: { action: 'snooze' } }, null],
  ['such a card that a person then read and snoozed', { rule: { action: 'snooze' }, read_at: EARLIER }, NOW],
] as const)('the end of the snooze of %s', ([, fields, reminded_at]) => {
  const card = { rule: null, read_at: null, reminded_at: null, snoozed_until: NOW, ...fields } as any;

  expect(afterSnoozeEnded(card, NOW)).toEqual({ ...card, snoozed_until: null, reminded_at });
});
