import { expect } from 'vitest';
import { inAnHour, titles } from '../support/cards.ts';
import { test } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';

test('a viewer sees nothing of another fleet', async ({ admin, agent, inbox }) => {
  const stranger = await admin.addAgent({ fleet: unique('fleet') });
  const stream = await inbox.stream();
  const { etag } = (await inbox.get('/notifications/facets')).headers;
  const card = await stranger.reports({ title: 'Secret', tags: ['secret'] });

  const { fleet, slug } = stranger.record;
  for (const filter of [
    {},
    { fleet },
    { agent: slug },
    { q: 'secret' },
    { tag: 'secret' },
    { type: card.type },
  ]) {
    expect(await inbox.cards(filter)).toEqual([]);
  }
  await inbox.get('/notifications/facets').set('if-none-match', etag).expect(304);
  expect(await inbox.facets()).toMatchObject({ tags: [], fleets: [], counts: { total: 0 } });
  await inbox.get(`/notifications/${card.id}`).expect(404);
  await inbox.get(`/notifications/${card.id}/occurrences`).expect(404);
  expect((await inbox.get('/agents')).body).toMatchObject([{ id: agent.record.id }]);

  await agent.reports({ title: 'Ours' });
  await expect.poll(() => titles(stream.of('notification'))).toEqual(['Ours']);
  stream.close();
});

test('a viewer changes nothing in another fleet', async ({ admin, inbox }) => {
  const fleet = unique('fleet');
  const card = await (await admin.addAgent({ fleet })).reports();

  for (const action of ['read', 'unread', 'archive', 'unarchive', 'snooze']) {
    await inbox.triages(card, action, action === 'snooze' ? { until: inAnHour() } : undefined).expect(404);
  }
  await inbox.post(`/notifications/read-all?fleet=${fleet}`).expect(204);
  for (const target of [{ ids: [card.id] }, { filter: { fleet } }]) {
    const { text } = await inbox.post('/notifications/bulk', { action: 'archive', ...target }).expect(200);
    expect(text).not.toContain(card.title);
  }

  expect(await admin.cards({ fleet })).toMatchObject([card]);
});

test('a viewer of two fleets reads them as one feed', async ({ admin, agent, fleet }) => {
  const second = await admin.addAgent({ fleet: unique('fleet') });
  const viewer = await admin.addViewer({ fleets: [fleet, second.record.fleet] });
  await agent.reports({ title: 'First' });
  await second.reports({ title: 'Second' });

  expect(titles(await viewer.cards({ limit: 1 }))).toEqual(['Second', 'First']);
  expect(await viewer.facets()).toMatchObject({ types: [{ count: 2 }], counts: { total: 2 } });
});
