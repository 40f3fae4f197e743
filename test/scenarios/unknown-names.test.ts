import supertest from 'supertest';
import { expect } from 'vitest';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';

test('a misspelt limit makes no token, in the body or in the query', async ({ admin, fleet }) => {
  const label = unique('viewer');

  const inBody = await admin.post('/viewers', { label, fleet });
  const inQuery = await admin.post('/viewers', { label }).query({ fleets: fleet });

  expectProblem(inBody, 422, 'fleet');
  expect(inBody.body.detail).toContain('Did you mean "fleets"?');
  expectProblem(inQuery, 422, 'fleets');
  expect((await admin.get('/viewers')).text).not.toContain(label);
});

test('a filter in the wrong place marks nothing read', async ({ admin, agent, fleet }) => {
  const viewer = await admin.addViewer({ fleets: [fleet] });
  await agent.reports();

  expectProblem(await viewer.post('/notifications/read-all').query({ tags: 'other' }), 422, 'tags');
  expectProblem(await viewer.post('/notifications/read-all').query({ fleet: '' }), 422, 'fleet');
  expectProblem(await viewer.post('/notifications/read-all', { tag: 'other' }), 422, 'request');
  expect(await viewer.cards({ unread: true })).toHaveLength(1);

  await viewer.post('/notifications/read-all', {}).expect(204);
  expect(await viewer.cards({ unread: true })).toHaveLength(0);
});

test('a read names the query parameters that it ignored', async ({ admin, fleet, site }) => {
  // Ingest passes this route on to the API, and must pass the header back.
  const { body, headers } = await supertest(site.ingests[0])
    .get('/api/v1/notifications')
    .query({ fleet, catagory: 'attention', 'naïve\n': 1 })
    .set(admin.headers)
    .expect(200);

  expect(body.warnings).toEqual([
    'The query parameter "catagory" was ignored. Did you mean "category"?',
    'The query parameter "naïve\\n" was ignored.',
  ]);
  expect(headers['x-ignored-parameters']).toBe('catagory, na%C3%AFve%0A');
  expect((await admin.get('/viewers', { fleet })).headers['x-ignored-parameters']).toBe('fleet');
  expect((await admin.get('/notifications', { fleet })).body).not.toHaveProperty('warnings');
});

test('a post is taken with unknown names, and they are all named', async ({ agent }) => {
  const { body } = await agent.posts({ tag: 'prod' }).query({ idempotency_key: 'a' }).expect(201);

  expect(body.warnings).toEqual([
    'The field "tag" was ignored. Did you mean "tags"?',
    'The query parameter "idempotency_key" was ignored. Send the Idempotency-Key header.',
  ]);
});
