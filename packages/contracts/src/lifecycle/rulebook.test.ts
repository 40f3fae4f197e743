import { expect, test } from 'vitest';
import { Rulebook } from './rulebook.ts';

const NOW = '2031-05-04T09:00:00.000Z';
const card = { fleet: 'ops', type: 'job.failed', tags: [] };
const RULES = {
  unlocked: { match: { fleet: 'ops' } },
  'unlocked for all': { match: {} },
  locked: { match: { fleet: 'ops' }, locked: true },
  'also locked': { match: { fleet: 'ops', type: 'job.*' }, locked: true },
  'locked for all': { match: {}, locked: true },
  'locked for other cards': { match: { type: 'deploy.*' }, locked: true },
  'locked and ended': { match: {}, locked: true, until: NOW },
};

test.for([
  [['unlocked', 'unlocked for all', 'locked'], ['locked']],
  [
    ['locked', 'also locked'],
    ['also locked', 'locked'],
  ],
  [['unlocked', 'locked', 'locked for all'], ['locked for all']],
  [['unlocked', 'locked for other cards', 'locked and ended'], ['unlocked']],
])('of %j, those that act are %j', ([ids, acting]) => {
  const rulebook = new Rulebook(ids.map((id) => ({ id, action: 'mute', ...RULES[id] })));
  expect(rulebook.matching(card, NOW).map(({ id }) => id)).toEqual(acting);
});
