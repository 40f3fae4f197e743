import { expect } from 'vitest';
import { distinctPosts, titles } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const PRIORITIES = ['min', 'low', 'normal', 'high', 'urgent'];
const posts = distinctPosts(53, (index) => ({ priority: PRIORITIES[(index * 3) % 5] }));
const newestFirst = posts.toReversed();

test('pages hold each card once, newest first', async ({ agent, inbox }) => {
  await agent.postsBatch(posts);

  expect(titles(await inbox.cards({ limit: 7 }))).toEqual(titles(newestFirst));
  expect((await inbox.get('/notifications')).body.items).toHaveLength(50);
  expect((await inbox.get('/notifications', { limit: 53 })).body.next_cursor).toBeNull();
});

test('by priority, the newest of the most urgent comes first', async ({ agent, inbox }) => {
  await agent.postsBatch(posts);

  const expected = PRIORITIES.toReversed().flatMap((rank) =>
    newestFirst.filter(({ priority }) => priority === rank),
  );
  expect(titles(await inbox.cards({ order: 'priority', limit: 7 }))).toEqual(titles(expected));
  expect(titles(await inbox.cards({ order: 'priority', limit: 7, q: 'job' }))).toEqual(titles(expected));
});

test('by archived, the card that was archived last comes first', async ({ agent, inbox }) => {
  await agent.postsBatch(distinctPosts(4, () => ({ tags: ['night'] })));
  const cards = (await inbox.cards()).toReversed();
  for (const index of [2, 0, 3, 1]) await inbox.post(`/notifications/${cards[index].id}/archive`).expect(200);

  for (const filter of [{}, { tag: 'night' }, { q: 'job' }, { tag: 'night', except_cause: 'none' }]) {
    const listed = await inbox.cards({ ...filter, archived: true, order: 'archived', limit: 1 });
    expect(titles(listed)).toEqual(['Job 1', 'Job 3', 'Job 0', 'Job 2']);
  }
  expect(titles(await inbox.cards({ archived: true }))).toEqual(['Job 3', 'Job 2', 'Job 1', 'Job 0']);
});

test('by waking, the card that wakes soonest comes first', async ({ agent, inbox }) => {
  await agent.postsBatch(distinctPosts(4, () => ({ tags: ['night'] })));
  const cards = (await inbox.cards()).toReversed();
  for (const [index, day] of [2, 3, 1, 2].entries())
    await inbox
      .post(`/notifications/${cards[index].id}/snooze`, { until: `2099-01-0${day}T09:00:00Z` })
      .expect(200);

  for (const filter of [{}, { tag: 'night' }, { q: 'job' }, { tag: 'night', except_cause: 'none' }]) {
    const listed = await inbox.cards({ ...filter, snoozed: true, order: 'waking', limit: 1 });
    expect(titles(listed)).toEqual(['Job 2', 'Job 0', 'Job 3', 'Job 1']);
  }
});

test("a state's own order is refused for the cards of another state", async ({ inbox }) => {
  expectProblem(await inbox.get('/notifications', { order: 'archived' }), 422, 'order');
  expectProblem(await inbox.get('/notifications', { order: 'waking', archived: true }), 422, 'order');
});

test('what arrives between two pages does not shift the second', async ({ agent, inbox }) => {
  await agent.postsBatch(distinctPosts(4));
  const { body: first } = await inbox.get('/notifications', { limit: 2 });
  await agent.reports();

  const { body: second } = await inbox.get('/notifications', { limit: 2, cursor: first.next_cursor });
  expect(titles(second.items)).toEqual(['Job 1', 'Job 0']);
});

test('a cursor that is garbage, or from the other order, is refused', async ({ agent, inbox }) => {
  await agent.postsBatch(distinctPosts(2));
  const { body } = await inbox.get('/notifications', { limit: 1 });

  expectProblem(await inbox.get('/notifications', { cursor: 'garbage' }), 400);
  expectProblem(await inbox.get('/notifications', { cursor: body.next_cursor, order: 'priority' }), 400);
});

test.for([0, 201, 1.5, 'many'])('a limit of %s is refused', async (limit, { inbox }) => {
  expectProblem(await inbox.get('/notifications', { limit }), 422, 'limit');
});
