import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { applyConfig } from '../support/config.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { listedRunIds, reported } from '../support/read-runs.ts';
import { test } from '../support/scenario.ts';

const pathOf = (fleet) => `/fleets/${encodeURIComponent(fleet)}`;

test('a fleet is declared, changed, listed and deleted by any spelling of its name', async ({
  admin,
  fleet,
}) => {
  const name = `${fleet}/données 東京`;
  const path = pathOf(` ${name.toUpperCase().normalize('NFD')} `);

  await admin.put(path, { description: ' Checkout ', rate_limit_per_minute: 50 }).expect(200);
  await admin.put(path, { description: 'Checkout' }).expect(200);
  const { body } = await admin.put(path, { description: null }).expect(200);

  expect(body).toMatchObject({
    name,
    declared: true,
    description: null,
    rate_limit_per_minute: 50,
    retention_days: null,
    effective_retention_days: 90,
    agents: 0,
    cards: 0,
  });
  await admin.get(path).expect(200, body);
  expect((await admin.get('/fleets', { q: fleet })).body.items).toEqual([body]);
  expect(expectProblem(await admin.put(path, { retention: 7 }), 422).detail).toContain('retention_days');
  expectProblem(await admin.put(pathOf('a:b'), {}), 422);

  await admin.delete(path).expect(204);
  for (const reply of [await admin.get(path), await admin.delete(path)]) expectProblem(reply, 404);
  const lead = await admin.addViewer({ roles: { [name]: 'fleet_admin' } });
  const entries = (await lead.get('/audit')).body.items.filter(({ target }) => target === name);
  expect(entries.map(({ action }) => action)).toEqual(['fleet.delete', 'fleet.change', 'fleet.add']);
});

test("a fleet's own admin can lower the admin's limit, but cannot be rid of it", async ({ admin, fleet }) => {
  const lead = await admin.addViewer({ roles: { [fleet]: 'fleet_admin' } });
  await admin.put(pathOf(fleet), { rate_limit_per_minute: 50 }).expect(200);

  await lead.put(pathOf(fleet), { rate_limit_per_minute: 5 }).expect(200);

  const lifted = await lead.put(pathOf(fleet), { rate_limit_per_minute: null });
  expect(expectProblem(lifted, 403).detail).toContain('from 1 to 50');
  expectProblem(await lead.delete(pathOf(fleet)), 403);
});

test('a fleet that a typo made goes with its revoked agent, unless that has cards', async ({
  admin,
  agent,
  fleet,
}) => {
  const typo = `${fleet}-typo`;
  const misplaced = await admin.addAgent({ fleet: typo });
  const { slug } = misplaced.record;
  await reported(misplaced, { run_id: 'nightly', state: 'working' });
  await agent.reports();
  expect(expectProblem(await admin.delete(pathOf(typo)), 409).detail).toContain(slug);
  for (const each of [slug, agent.record.slug]) await admin.delete(`/agents/${each}`).expect(204);

  expect(await listedRunIds(admin, { fleet: typo })).toEqual(['nightly']);

  await admin.delete(pathOf(typo)).expect(204);

  expect((await admin.get('/runs/counts', { fleet: typo })).body.working).toBe(0);
  expect(expectProblem(await admin.delete(pathOf(fleet)), 409).detail).toContain('still has cards');
  expect((await admin.get('/fleets', { q: fleet })).body.items).toMatchObject([
    {
      name: fleet,
      declared: false,
      agents: 1,
      revoked_agents: 1,
      cards: 1,
      oldest_card_at: expect.any(String),
    },
  ]);
});

test('a token stops working with its fleet, even at a replica that missed its revocation', async ({
  admin,
  agent,
  fleet,
  site,
}) => {
  // An empty post shows whether ingest takes the token, and makes no card.
  const status = async () => (await agent.ingest('/notifications').send({})).status;
  expect(await status()).toBe(422);
  // Without a new version, ingest does not see this.
  await query(site.databaseUrl, 'UPDATE agents SET revoked_at = now(), token_hash = NULL WHERE fleet = $1', [
    fleet,
  ]);

  await admin.delete(pathOf(fleet)).expect(204);

  await expect.poll(status).toBe(401);
});

test('a source does not prune a fleet that was deleted and then declared by hand', async ({
  admin,
  fleet,
}) => {
  await applyConfig(admin, { source: fleet, fleets: [{ name: fleet }] });
  await admin.delete(pathOf(fleet)).expect(204);
  await admin.put(pathOf(fleet), { description: 'By hand' }).expect(200);

  await applyConfig(admin, { source: fleet, fleets: [] }, { prune: true });

  expect((await admin.get(pathOf(fleet))).body.description).toBe('By hand');
});

test("a fleet's agents share its rate, and one card says so until the refusals stop", async ({
  admin,
  fleet,
  inbox,
  site,
}) => {
  await admin.put(pathOf(fleet), { rate_limit_per_minute: 5 }).expect(200);
  // A replica that knows these agents has also read the limit, which is older.
  const [agent, other] = [await admin.addAgent({ fleet }), await admin.addAgent({ fleet })];

  const replies = await Promise.all([agent, other].flatMap((each) => [1, 2, 3, 4].map(() => each.posts())));

  const refused = replies.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(3);
  expect(refused[0].body.detail).toContain(`"${fleet}" may together send 5 posts a minute`);
  await expect.poll(async () => (await inbox.get(pathOf(fleet))).body.refused_posts).toBe(3);
  const asks = () => inbox.cards({ category: 'attention' });
  await expect
    .poll(asks)
    .toMatchObject([{ type: 'fleet.throttled', title: `Fleet ${fleet} is being throttled`, occurrences: 1 }]);

  await admin.put(pathOf(fleet), { rate_limit_per_minute: 6 }).expect(200);
  await expect.poll(async () => (await agent.posts()).status).toBeLessThan(300);
  const minutesPass = `UPDATE throttles SET until = until - interval '4 minutes' WHERE subject = $1`;
  await expect.poll(() => query(site.databaseUrl, minutesPass, [fleet]).then(asks)).toEqual([]);
  expect(await inbox.cards({ archived: true })).toMatchObject([{ type: 'fleet.throttled' }]);
});

test('the card of an agent that is throttled is no sign of its life', async ({ agent, fleet, inbox }) => {
  for (const size of [300, 300, 20]) await agent.postsBatch(Array(size).fill(POST));

  await expect
    .poll(() => inbox.cards({ category: 'attention' }))
    .toMatchObject([{ type: 'agent.throttled', agent_id: agent.record.id }]);

  await expect.poll(async () => (await inbox.get(pathOf(fleet))).body.posts_per_minute).toBeGreaterThan(0);
  const [posted] = await inbox.cards({ type: POST.type });
  expect((await inbox.get('/agents')).body).toMatchObject([{ last_seen_at: posted.last_seen_at }]);
});

test('refused reports are called reports, until posts are refused too', async ({
  site,
  admin,
  agent,
  fleet,
  inbox,
}) => {
  await admin.put(pathOf(fleet), { rate_limit_per_minute: 1 }).expect(200);
  const asks = () => inbox.cards({ category: 'attention' });
  const report = () => agent.ingest('/ingest/runs').send({ run_id: 'nightly' });

  await expect.poll(async () => (await report()).body.detail).toContain('1 report a minute');
  await expect.poll(asks).toMatchObject([{ body: expect.stringContaining('asks still get through') }]);
  // An older worker would raise its card from this.
  const stored = await query(site.databaseUrl, 'SELECT unit FROM throttles WHERE subject = $1', [fleet]);
  expect(stored).toEqual([{ unit: 'posts' }]);

  await expect.poll(async () => (await agent.posts()).body.detail).toContain('1 post a minute');
  await expect
    .poll(asks)
    .toMatchObject([{ occurrences: 2, body: expect.stringContaining('asks among them') }]);
});
