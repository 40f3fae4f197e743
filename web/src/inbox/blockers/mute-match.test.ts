import { expect, test } from 'vitest';
import { matchLike } from './mute-match.ts';

const cards = ['build.failed', 'auth.expired', 'auth.expired'].map((type) => ({ type, agent_slug: 'ci' }));

test.each([
  [{ fleets: 3, agents: 3 }, {}],
  [{ fleets: 1, agents: 3 }, { fleet: 'shop' }],
  [
    { fleets: 1, agents: 1 },
    { fleet: 'shop', agent: 'ci' },
  ],
])('muting a blocker of %o names its commonest type, and what its cards share', (figures, shared) => {
  expect(matchLike({ fleet: 'shop', ...figures }, cards)).toEqual({
    category: 'attention',
    type: 'auth.expired',
    ...shared,
  });
});
