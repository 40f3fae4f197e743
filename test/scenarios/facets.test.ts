import { expect } from 'vitest';
import { distinctPosts, inAnHour } from '../support/cards.ts';
import { test } from '../support/scenario.ts';

const entry = (value, count, label = value) => ({ value, label, count });
const tagOf = async (inbox) => (await inbox.get('/notifications/facets').expect(200)).headers.etag;

test('facets count the open cards, most used first, whatever the other filters', async ({
  agent,
  fleet,
  inbox,
}) => {
  await agent.reports({
    group_key: 'a',
    type: 'ask',
    category: 'attention',
    priority: 'high',
    tags: ['DB', 'db', 'eu'],
  });
  await inbox.triages(await agent.reports({ group_key: 'b', source_app: 'ci', tags: ['db'] }), 'read');
  await agent.reports({ group_key: 'c' });
  await inbox.triages(await agent.reports({ group_key: 'd', type: 'old' }), 'archive');
  await inbox.triages(await agent.reports({ group_key: 'e' }), 'snooze', { until: inAnHour() });

  expect(await inbox.facets({ category: 'attention' })).toMatchObject({
    agents: [entry(agent.record.slug, 3, agent.record.name)],
    types: [entry('job.failed', 2), entry('ask', 1)],
    priorities: [entry('normal', 2), entry('high', 1)],
    source_apps: [entry('ci', 1)],
    tags: [entry('db', 2), entry('eu', 1)],
    fleets: [entry(fleet, 3)],
    counts: { total: 3, unread: 2, attention: 1, attention_unread: 1, activity: 2, activity_unread: 1 },
  });
  expect(await inbox.facets({ archived: true })).toMatchObject({
    types: [entry('old', 1)],
    counts: { total: 1, unread: 0 },
  });
});

test('a facet lists its top 100 values', async ({ agent, inbox }) => {
  await agent.postsBatch(
    distinctPosts(11, (card) => ({ tags: Array.from({ length: 10 }, (_, tag) => `t${card}.${tag}`) })),
  );
  await agent.reports({ tags: ['t9.9'] });

  const { tags } = await inbox.facets();
  expect(tags).toHaveLength(100);
  expect(tags[0]).toEqual(entry('t9.9', 2));
});

test('the ETag holds until a card changes, even if no count does', async ({ agent, inbox }) => {
  await agent.reports();
  const etag = await tagOf(inbox);
  const ask = (tag, filter?) => inbox.get('/notifications/facets', filter).set('if-none-match', tag);

  await ask(etag).expect(304);
  await ask(`"other", W/${etag}`).expect(304);
  await ask(etag, { archived: true }).expect(200);
  await agent.reports();
  await ask(etag).expect(200);
});
