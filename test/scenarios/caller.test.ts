import { expect } from 'vitest';
import { inAnHour, titles } from '../support/cards.ts';
import { test } from '../support/scenario.ts';

test('each caller learns who it is and what it is granted', async ({ admin, agent, fleet, inbox }) => {
  const me = async (caller) => (await caller.get('/me').expect(200)).body;

  expect(await me(agent)).toMatchObject({ kind: 'agent', slug: agent.record.slug, fleet });
  expect(await me(inbox)).toMatchObject({ kind: 'viewer', fleets: [fleet] });
  expect(await me(admin)).toMatchObject({ kind: 'admin', fleets: null });
});

test('an agent lists its own open cards, without who triaged them', async ({
  admin,
  agent,
  fleet,
  inbox,
}) => {
  await (await admin.addAgent({ fleet })).reports({ title: 'Theirs' });
  await inbox.triages(await agent.reports({ title: 'Archived' }), 'archive');
  await inbox.triages(await agent.reports({ title: 'Snoozed' }), 'snooze', { until: inAnHour() });

  const { body } = await agent.get('/me/notifications').expect(200);

  expect(titles(body.items)).toEqual(['Snoozed']);
  expect(body.items[0]).not.toHaveProperty('triaged_by');
});
