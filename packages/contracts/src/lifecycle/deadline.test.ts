import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { laterDeadline } from './deadline.ts';
import { uptimeBetween } from './uptime.ts';

const HOUR = 3600;
const at = (hours: number) => new Date(Date.UTC(2030, 0, 1) + Math.round(hours * HOUR) * 1000).toISOString();
const hoursOf = (time: string) => (Date.parse(time) - Date.parse(at(0))) / HOUR / 1000;
const span = (since: number, until: number, fleet = '') => ({ fleet, since: at(since), until: at(until) });

/** When the alarm is raised for an agent that last posted at 0. All times are in hours. */
function alarmTime(period: number, outages: [from: number, to: number][]): number {
  const spans = outages.map(([from], index) => span(outages[index - 1]?.[1] ?? -1000, from));
  for (let due = period; ;) {
    // Nothing is judged during an outage.
    const now = outages.find(([from, to]) => from <= due && due < to)?.[1] ?? due;
    const outageEnd = at(outages.findLast(([, to]) => to <= now)?.[1] ?? -1000);
    const earlierUptime = () => uptimeBetween(spans, 'shop', at(0), outageEnd);
    const later = laterDeadline(at(due), period * HOUR, { appliedUntil: at(now), outageEnd, earlierUptime });
    if (!later) return now;
    due = hoursOf(later);
  }
}

const daily = (start: number, length: number) =>
  Array.from({ length: 100 }, (_, day): [number, number] => [day * 24 + start, day * 24 + start + length]);

describe('a daily deadline', () => {
  test('is missed after two periods on a server that restarts every day', () => {
    expect(alarmTime(25, daily(20, 0.01))).toBeCloseTo(50.02);
  });

  test('is missed after two periods of waking hours on a laptop that sleeps every night', () => {
    expect(alarmTime(25, daily(10, 14))).toBeCloseTo(120, 1);
  });

  test('is put off for good by no daily outage', () => {
    const outage = fc.tuple(fc.integer({ min: 0, max: 23 }), fc.constantFrom(0.01, 1, 8, 20));
    fc.assert(
      fc.property(outage, fc.constantFrom(24, 25, 36, 168), ([start, length], period) => {
        expect(alarmTime(period, daily(start, length))).toBeLessThan(((2 * period) / (24 - length) + 2) * 24);
      }),
      { seed: 1 },
    );
  });

  test.each([0.01, 2, 72, 2000])('gets a whole period after one outage of %d hours', (length) => {
    for (const start of [13, 24, 24.99])
      expect(alarmTime(25, [[start, start + length]])).toBeCloseTo(start + length + 25);
  });

  test('is not brought nearer by the moments between the crashes of a server', () => {
    const crashes = Array.from({ length: 600 }, (_, n): [number, number] => [0.4 + n / 100, 0.401 + n / 100]);
    expect(alarmTime(0.5, crashes)).toBeCloseTo(6.891);
  });
});

describe('uptime', () => {
  const hoursUp = (spans, fleet = 'shop') => uptimeBetween(spans, fleet, at(0), at(10)) / HOUR;

  test('counts only the time that was asked for, and overlapping spans once', () => {
    expect(hoursUp([span(8, 12), span(-5, 2), span(1, 3), span(-9, -7)])).toBe(5);
  });

  test('leaves out the time in which a fleet may have been refused, for that fleet alone', () => {
    const spans = [span(0, 2), span(3, 10), span(5, 6, 'loud'), span(8, 10, 'loud')];
    expect([hoursUp(spans, 'loud'), hoursUp(spans, 'quiet')]).toEqual([5, 9]);
  });
});
