import { expect, test } from 'vitest';
import { RateLimiter } from './rate-limiter.ts';
import { windowsOn } from './windows.ts';

const localWindows = () => windowsOn(undefined, 'rate');

async function grantedOf(limiters, requests) {
  const allowances = await Promise.all(
    requests.map((posts, index) => limiters[index % limiters.length].take('agent', posts)),
  );
  return allowances.reduce((total, { granted }) => total + granted, 0);
}

test('one replica grants exactly the rate, to requests that come together too', async () => {
  expect(await grantedOf([new RateLimiter(600, localWindows())], Array(700).fill(1))).toBe(600);
});

test('a burst within the rate is never refused, whatever its replicas hold in reserve', async () => {
  const windows = localWindows();
  const limiters = [new RateLimiter(600, windows), new RateLimiter(600, windows)];

  expect(await grantedOf(limiters, Array(590).fill(1))).toBe(590);
});

test('replicas together never grant more than the rate', async () => {
  const windows = localWindows();
  const limiters = [1, 2, 3].map(() => new RateLimiter(600, windows));

  let granted = 0;
  for (let round = 0; round < 40; round++) granted += await grantedOf(limiters, [1, 7, 2, 1, 13]);

  expect(granted).toBe(600);
});
