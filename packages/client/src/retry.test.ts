import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ProblemError } from './errors.ts';
import { retrying } from './retry.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const refusal = (status, retryAfter?) =>
  new ProblemError({ status, detail: 'Later' }, new Headers(retryAfter && { 'retry-after': retryAfter }));

/** When each attempt was made, if all of them fail so. */
async function attemptsAt(error, retryForMs) {
  const times = [];
  const ended = expect(
    retrying(() => Promise.reject(times.push(Date.now()) && error), retryForMs),
  ).rejects.toBe(error);
  await vi.runAllTimersAsync();
  await ended;
  return times;
}

test.for(['60', new Date(60_000).toUTCString()])('nothing is sent before Retry-After: %s', async (header) => {
  const [, second] = await attemptsAt(refusal(429, header), 90_000);
  expect(second).toBeGreaterThanOrEqual(60_000);
  expect(second).toBeLessThanOrEqual(60_250);
});

test('a Retry-After beyond the time to retry for fails at once', async () => {
  expect(await attemptsAt(refusal(429, '60'), 10_000)).toEqual([0]);
});

test('without one, waits grow to five seconds, and the last attempt is at the end of the time', async () => {
  const times = await attemptsAt(refusal(503, 'soon'), 60_000);
  const waits = times.slice(1).map((time, index) => time - times[index]);
  expect(waits[0]).toBeLessThanOrEqual(250);
  expect(waits[6]).toBeGreaterThanOrEqual(2500);
  expect(Math.max(...waits)).toBeLessThanOrEqual(5000);
  expect(times.at(-1)).toBeCloseTo(60_000, -1);
});

test.for([refusal(401), refusal(422), refusal(500), new TypeError('A bug')])('%s is final', async (error) => {
  expect(await attemptsAt(error, 90_000)).toEqual([0]);
});
