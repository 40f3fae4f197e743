import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { test } from '../support/scenario.ts';

const receiptOf = (agent, id) => async () => (await agent.get(`/me/receipts/${id}`).expect(200)).body;
const queue = (request) => request.set('prefer', 'respond-async');

test('a queued post has a receipt that comes to name its card', async ({ agent, inbox }) => {
  const { body, headers } = await queue(agent.posts()).expect(202);

  expect(body).toEqual({ receipt_id: expect.any(String), status: 'queued' });
  expect(headers.location).toBe(`/api/v1/me/receipts/${body.receipt_id}`);
  await expect.poll(receiptOf(agent, body.receipt_id)).toMatchObject({ status: 'applied' });
  expect(await inbox.cards()).toMatchObject([{ id: (await receiptOf(agent, body.receipt_id)()).id }]);
});

test('a receipt says why a post was rejected', async ({ agent }) => {
  await agent.posts().set('idempotency-key', 'k');
  const { body } = await queue(agent.posts({ group_key: 'other' })).set('idempotency-key', 'k');

  await expect
    .poll(receiptOf(agent, body.receipt_id))
    .toMatchObject({ status: 'rejected', reason: expect.stringContaining('another group') });
});

test("another agent's receipt gives nothing away", async ({ admin, agent, fleet }) => {
  const { body } = await queue(agent.posts());
  await expect.poll(receiptOf(agent, body.receipt_id)).toMatchObject({ status: 'applied' });

  expect(await receiptOf(await admin.addAgent({ fleet }), body.receipt_id)()).toEqual(body);
});

test('each queued item of a batch has a receipt', async ({ agent }) => {
  const { body } = await queue(agent.postsBatch([POST, {}])).expect(200);

  expect(body.results).toMatchObject([{ status: 202 }, { status: 422 }]);
  await expect.poll(receiptOf(agent, body.results[0].receipt_id)).toMatchObject({ status: 'applied' });
});
