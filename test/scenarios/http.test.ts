import supertest from 'supertest';
import { expect } from 'vitest';
import { Caller } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const everyService = ({ apis, ingests, mcp }) => [...new Set([...apis, ...ingests, mcp])];

test('every service answers its probes', async ({ site }) => {
  await new Caller(site).get('/healthz').expect(200, { status: 'ok' });
  for (const url of everyService(site))
    for (const probe of ['/healthz', '/readyz']) await supertest(url).get(probe).expect(200);
});

test('every reply has a request id, echoed if one was given', async ({ agent, site }) => {
  await agent.posts().set('x-request-id', 'trace-1').expect(201).expect('x-request-id', 'trace-1');
  for (const url of everyService(site)) {
    await supertest(url).get('/healthz').expect('x-request-id', /\w{8}/);
    expectProblem(
      await supertest(url)
        .get('/api/v1/nothing')
        .set('x-request-id', 'trace-2')
        .expect('x-request-id', 'trace-2'),
      404,
    );
  }
});

test('a wrong method names the right one', async ({ inbox }) => {
  expectProblem(await inbox.get('/notifications/1/read').expect('allow', 'POST'), 405);
});

test('ingest passes a read of the feed on to the API', async ({ admin, agent, fleet, inbox, site }) => {
  const { id } = await agent.reports();
  const read = (headers, filter = {}) =>
    supertest(site.ingests[0]).get('/api/v1/notifications').query(filter).set(headers);

  for (const { headers } of [inbox, admin])
    expect((await read(headers, { fleet })).body.items).toMatchObject([{ id }]);
  expectProblem(await read({}), 401);
  expectProblem(await read(agent.headers), 401);
  expectProblem(await read(inbox.headers, { limit: 0 }), 422, 'limit');
});

test('HEAD does not set off a GET that changes something', async ({ site, admin }) => {
  const viewer = await admin.addViewer();

  const reply = await fetch(`${site.apis[0]}/api/v1/prune`, { method: 'HEAD', headers: viewer.headers });

  expect(reply.status).toBe(405);
});
