import { expect, test } from 'vitest';
import { runArgs, runChoices, type RunFlags } from './run-choices.ts';

const CHOSEN = '--your-turn-after 300 --no-task-words';

test.for<[string, RunFlags, string]>([
  ['', {}, ''],
  ['', { yourTurn: true }, '--your-turn-after 60'],
  ['', { yourTurnAfter: 300_000, taskWords: false }, CHOSEN],
  [CHOSEN, {}, CHOSEN],
  [CHOSEN, { yourTurn: true }, CHOSEN],
  [CHOSEN, { yourTurnAfter: 0, taskWords: true }, '--your-turn-after 0'],
  ['--your-turn-after 0', {}, '--your-turn-after 0'],
  [CHOSEN, { yourTurn: false }, '--no-task-words'],
])('after %j, installing with %j gives %j', ([installed, flags, args]) => {
  expect(runArgs(runChoices(flags, `agent-center hook codex ${installed} || true`)).join(' ')).toBe(args);
});
