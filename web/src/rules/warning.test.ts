import { expect, test } from 'vitest';
import { warningAbout } from './warning.ts';

const match = { tag: 'staging' };

test('a rule that names something and changes few cards needs no warning', () => {
  expect(warningAbout({ match, action: 'archive' }, { count: 10, complete: true })).toBeUndefined();
  expect(warningAbout({ match, action: 'archive' })).toBeUndefined();
});

test('a blank rule is warned of even if it changes no open card', () => {
  expect(warningAbout({ match: {}, action: 'mute' })).toBe(
    'No field is filled in, so it will mute every card that fires, asks included.',
  );
});

test.each([
  ['snooze', 11, true, 'It will snooze 11 open cards now.'],
  ['set_priority', 11, true, 'It will set the priority of 11 open cards now. That cannot be undone.'],
  [
    'archive',
    2,
    false,
    'It will archive at least 2 open cards now. If more than 10,000 change, that cannot be undone.',
  ],
] as const)('%s of %i cards, all counted: %s', (action, count, complete, warning) => {
  expect(warningAbout({ match, action }, { count, complete })).toBe(warning);
});
