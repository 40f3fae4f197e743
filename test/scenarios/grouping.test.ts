import { expect } from 'vitest';
import { test } from '../support/scenario.ts';

test('a repeat makes a read card unread again', async ({ agent, inbox }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'read').expect(200);

  await agent.reports();

  expect(await inbox.cards()).toMatchObject([{ id: card.id, occurrences: 2, read_at: null }]);
});
