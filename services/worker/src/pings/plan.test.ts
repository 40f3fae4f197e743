import { expect, test } from 'vitest';
import { planPings } from './plan.ts';
import { isQuiet } from './quiet-hours.ts';
import { emptyDraft } from './summary-draft.ts';
import { topicsOf } from './topics.ts';

test("up to three cards go singly, and more, or more than the minute's room, go as one", () => {
  function sizes(count, pingsInLastMinute) {
    const cards = Array.from(
      { length: count },
      (_, n) => ({ id: `${n}`, category: 'attention', priority: 'low' }) as any,
    );
    const page = topicsOf(cards, () => undefined, 'first');
    return planPings(emptyDraft('first', ''), page, pingsInLastMinute, () => 'next').map(
      ({ topics }) => topics,
    );
  }
  expect([sizes(3, 0), sizes(4, 0), sizes(2, 4), sizes(1, 9)]).toEqual([[1, 1, 1], [4], [2], [1]]);
});

test("quiet hours cross midnight, and follow the zone's summer time", () => {
  const hours = { from: '22:00', to: '07:00', time_zone: 'Europe/Berlin' };
  const times = ['01-10T20:59', '01-10T21:00', '01-10T23:10', '01-11T05:59', '01-11T06:00', '07-11T05:00'];
  expect(times.map((time) => isQuiet(hours, Date.parse(`2031-${time}Z`)))).toEqual([
    false,
    true,
    true,
    true,
    false,
    false,
  ]);
});
