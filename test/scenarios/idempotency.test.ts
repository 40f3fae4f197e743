import { expect } from 'vitest';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const keyed = (agent, key, fields?) => agent.posts(fields).set('idempotency-key', key);

test('a retry changes nothing, even if it is reworded', async ({ agent, inbox }) => {
  const first = await keyed(agent, 'run-1').expect(201);
  const { body: read } = await inbox.triages(first.body, 'read');

  const retry = await keyed(agent, 'run-1', { title: 'Reworded' })
    .expect(200)
    .expect('idempotent-replayed', 'true');

  expect(first.headers).not.toHaveProperty('idempotent-replayed');
  expect(retry.body).toMatchObject({ id: read.id, title: 'Backup failed', occurrences: 1 });
  expect(await inbox.cards()).toEqual([read]);
});

test('a new key is a new occurrence', async ({ agent }) => {
  await keyed(agent, 'run-1');
  const { body, headers } = await keyed(agent, 'run-2').expect(200);
  expect(body.occurrences).toBe(2);
  expect(headers).not.toHaveProperty('idempotent-replayed');
});

test('a retry does not reopen what was resolved', async ({ agent, inbox }) => {
  const { body: card } = await keyed(agent, 'run-1');
  await agent.resolves();

  const { body } = await keyed(agent, 'run-1').expect(200);

  expect(body).toMatchObject({ id: card.id, archived_at: expect.any(String) });
  expect(await inbox.cards()).toEqual([]);
});

test('each agent has its own keys', async ({ admin, agent, fleet }) => {
  await keyed(agent, 'run-1').expect(201);
  await keyed(await admin.addAgent({ fleet }), 'run-1').expect(201);
});

test('the same key for another group is refused, not dropped', async ({ agent, inbox }) => {
  await keyed(agent, 'run-1');
  expectProblem(await keyed(agent, 'run-1', { group_key: 'deploy' }), 422, 'idempotency-key');
  expect(await inbox.cards()).toHaveLength(1);
});

test('a key may have 200 characters', async ({ agent }) => {
  await keyed(agent, 'k'.repeat(200)).expect(201);
  expectProblem(await keyed(agent, 'k'.repeat(201)), 422, 'idempotency-key');
});

test('a refused post does not use up its key', async ({ agent }) => {
  await keyed(agent, 'run-1', { title: '' }).expect(422);
  await keyed(agent, 'run-1').expect(201);
});

test('retries that race count once', async ({ agent, inbox }) => {
  const replies = await Promise.all(Array.from({ length: 20 }, () => keyed(agent, 'run-1')));

  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(19).fill(200), 201]);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 1 }]);
});

test('without a group key, a retry is a replay only if its title still folds', async ({ agent }) => {
  await keyed(agent, 'run-1', { group_key: null, title: '4 invoices sent' }).expect(201);

  await keyed(agent, 'run-1', { group_key: null, title: '5 invoices sent' }).expect(
    'idempotent-replayed',
    'true',
  );
  await keyed(agent, 'run-1', { group_key: null, title: 'The disk is full' }).expect(422);
});
