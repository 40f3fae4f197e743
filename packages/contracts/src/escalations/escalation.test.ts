import { expect, test } from 'vitest';
import { EscalationChange, NewEscalation } from './escalation.ts';

const steps = [{ after: '5m', destination: 'Slack' }];
const problemsOf = (sent: object) =>
  NewEscalation.safeParse(sent).error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);

test.for([
  [2, { repeat: 2 }],
  [' 2 ', { repeat: 2 }],
  ['0', { repeat: 0 }],
  [true, { repeat: true }],
  ['Yes', { repeat: true }],
  [false, { repeat: 0 }],
  ['no', { repeat: 0 }],
  ['30m', { repeat: true, repeat_after: 1800 }],
  [null, {}],
])('a repeat of %j means %j', ([repeat, meant]) => {
  expect(EscalationChange.parse({ repeat })).toEqual(meant);
});

test.for([
  [{ steps: [] }, 'steps: Send at least one step'],
  [{ steps: Array(11).fill(steps[0]) }, 'steps: Send at most 10'],
  [{ steps: [{ after: '5m' }] }, 'steps.0: Name a destination or a person'],
  [{ steps: [{ ...steps[0], person: 'alice' }] }, 'steps.0: Name a destination or a person'],
  [{ steps: [...steps, { after: '1m', person: 'alice' }] }, 'steps.1.after: This is earlier'],
  [{ steps: [{ after: 'soon', person: 'alice' }] }, 'steps.0.after: Send a duration'],
  [{ steps, repeat: -1 }, 'repeat: '],
  [{ steps, repeat: 'often' }, 'repeat: Send how many more times'],
  [{ steps, fleet: 'prod' }, 'Did you mean "match.fleet"'],
] as const)('%j is refused', ([sent, problem]) => {
  expect(problemsOf(sent)).toEqual([expect.stringContaining(problem)]);
});
