import { expect } from 'vitest';
import { inAnHour, titles } from '../support/cards.ts';
import { test } from '../support/scenario.ts';

const withoutWaiting = (request) => request.set('prefer', 'respond-async').expect(202);

test("a resolve archives the caller's own card, and no other", async ({ admin, agent, fleet, inbox }) => {
  const theirs = await (await admin.addAgent({ fleet })).reports();
  const { id } = await agent.reports();

  await agent.resolves().expect(200, { resolved: true, id });

  expect(await inbox.cards()).toMatchObject([{ id: theirs.id }]);
  expect(await inbox.cards({ archived: true })).toMatchObject([
    { id, triaged_by: `agent:${agent.record.slug}` },
  ]);
});

test('nothing open is no error', async ({ agent }) => {
  await agent.resolves().expect(200, { resolved: false });
});

test('a snoozed card is resolved too', async ({ agent, inbox }) => {
  await inbox.triages(await agent.reports({ group_key: 7 }), 'snooze', { until: inAnHour() });
  await agent.resolves(7).expect(200);
  expect(await inbox.cards({ archived: true })).toMatchObject([{ snoozed_until: null }]);
});

test('queued fires and resolves take effect in the order they were acknowledged', async ({
  agent,
  inbox,
}) => {
  for (let round = 0; round < 10; round++) {
    await withoutWaiting(agent.posts({ title: `Stale ${round}` }));
    await withoutWaiting(agent.posts({ title: `Round ${round}` }));
    await withoutWaiting(agent.resolves());
  }
  await agent.posts({ title: 'Last' }).expect(201);

  expect(titles(await inbox.cards())).toEqual(['Last']);
  expect(await inbox.cards({ archived: true })).toMatchObject(
    Array.from({ length: 10 }, (_, index) => ({ title: `Round ${9 - index}`, occurrences: 2 })),
  );
});
