import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

test('an agent may send 600 posts a minute', async ({ agent, inbox }) => {
  for (const half of [300, 300]) await agent.postsBatch(Array(half).fill(POST)).expect(200);

  expectProblem(await agent.posts().expect('retry-after', /^\d+$/), 429);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 600 }]);
});
