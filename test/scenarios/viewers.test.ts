import { expect } from 'vitest';
import { bearer, Reader } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';

test('a viewer with no fleets named reads them all', async ({ admin, agent, fleet }) => {
  const viewer = await admin.addViewer();
  await agent.reports();

  expect(viewer.record).toMatchObject({ fleets: null, token: expect.stringMatching(/^anv_[\w-]{43}$/) });
  expect(await viewer.cards({ fleet })).toHaveLength(1);
  expect((await admin.get('/viewers')).text).not.toContain(viewer.record.token);
});

test('an empty list of fleets is refused, not read as all of them', async ({ admin }) => {
  expectProblem(await admin.post('/viewers', { label: unique('viewer'), fleets: [] }), 422, 'fleets');
});

test('a label of any letters can be taken once, rotated and revoked', async ({ admin, fleet, site }) => {
  const label = unique('Zoë / 50% 看');
  const path = `/viewers/${encodeURIComponent(label)}`;
  const viewer = await admin.addViewer({ label, fleets: [fleet] });
  expectProblem(await admin.post('/viewers', { label }), 409);

  const { body } = await admin.post(`${path}/token`).expect(200);
  const rotated = new Reader(site, bearer(body.token));
  await viewer.get('/me').expect(401);
  expect((await rotated.get('/me')).body.fleets).toEqual([fleet]);

  await admin.delete(path).expect(204);
  await rotated.get('/me').expect(401);
});
