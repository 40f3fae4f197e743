import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

test('a card has its last 100 occurrences, and pages through them all', async ({ agent, inbox }) => {
  const fires = Array.from({ length: 105 }, (_, index) => ({ ...POST, title: `Try ${index}` }));
  const { id } = (await agent.postsBatch(fires)).body.results[0];
  const payloads = (occurrences) => occurrences.map(({ payload_json }) => payload_json);

  const { body: card } = await inbox.get(`/notifications/${id}`).expect(200);
  expect(card).toMatchObject({ occurrences: 105, metadata: {} });
  expect(card.history.at(-1)).toMatchObject({ id: expect.any(String), seen_at: card.last_seen_at });
  expect(payloads(card.history)).toMatchObject(fires.slice(5));

  const page = async (cursor?) =>
    (await inbox.get(`/notifications/${id}/occurrences`, { limit: 60, cursor })).body;
  const first = await page();
  const second = await page(first.next_cursor);
  expect(payloads([...first.items, ...second.items])).toMatchObject(fires.toReversed());
  expect(second.next_cursor).toBeNull();
});

test.for(['0', '999999999999', '9'.repeat(30), 'abc', '-1', '%00', '%ff'])(
  'the id %s is a 404',
  async (id, { inbox }) => {
    expectProblem(await inbox.get(`/notifications/${id}`), 404);
    expectProblem(await inbox.get(`/notifications/${id}/occurrences`), 404);
    expectProblem(await inbox.triages({ id }, 'read'), 404);
  },
);
