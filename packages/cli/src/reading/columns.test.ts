import { expect, test } from 'vitest';
import { CARD_COLUMNS } from './columns.ts';

const stepIn = (ms: number, to: string) => ({ to, at: new Date(Date.now() + ms).toISOString() });

test.each([
  ['a person, later', stepIn(14.5 * 60_000, 'viewer:al'), 'to al in 14m'],
  ['a destination, overdue', stepIn(-5000, 'Pager'), 'to Pager now'],
  ['nowhere', null, undefined],
])('the next step of an ask that escalates to %s', (_, escalation, cell) => {
  expect(CARD_COLUMNS.ESCALATES({ escalation })).toBe(cell);
});
