import { expect } from 'vitest';
import { inAnHour } from '../support/cards.ts';
import { test } from '../support/scenario.ts';

test('a repeat makes a read card unread again', async ({ agent, inbox }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'read').expect(200);

  await agent.reports();

  expect(await inbox.cards()).toMatchObject([
    { id: card.id, occurrences: 2, read_at: null, regressed_at: expect.any(String) },
  ]);
});

test('a repeat wakes a snoozed card', async ({ agent, inbox }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'snooze', { until: inAnHour() }).expect(200);

  await agent.reports();

  expect(await inbox.cards()).toMatchObject([
    { id: card.id, snoozed_until: null, regressed_at: expect.any(String) },
  ]);
});

test('a repeat that undoes nothing is no regression', async ({ agent }) => {
  await agent.reports();
  expect(await agent.reports()).toMatchObject({ regressed_at: null });
});

test('an archived card stays archived, and the repeat opens a new one', async ({ agent, inbox }) => {
  const { body: archived } = await inbox.triages(await agent.reports(), 'archive');

  const { body: card } = await agent.posts().expect(201);

  expect(card).toMatchObject({ occurrences: 1, regressed_at: null });
  expect(await inbox.cards({ archived: true })).toEqual([archived]);
});
