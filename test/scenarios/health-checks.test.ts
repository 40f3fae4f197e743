import supertest from 'supertest';
import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

test("every service passes a load balancer's default check of /", async ({ site }) => {
  for (const url of [...site.apis, ...site.ingests, site.mcp]) {
    const { type } = await supertest(url).get('/').set('user-agent', 'GoogleHC/1.0').expect(200);
    expect(type).toBe(site.apis.includes(url) ? 'text/html' : 'application/json');
    await supertest(url).head('/').expect(200);
  }
});

test('a post to / is not mistaken for a health check', async ({ site, agent }) => {
  expectProblem(await supertest(site.ingests[0]).post('/').set(agent.headers).send(POST), 404);
});
