import { expect, test } from 'vitest';
import { POST } from '../support/actors.ts';
import { addMember } from '../support/awareness.ts';
import { age } from '../support/cards.ts';
import { ownServer } from '../support/own-server.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { ageRun, listedRunIds, reported } from '../support/read-runs.ts';
import { runCommand } from '../support/server.ts';
import { kindsOf, timelineOf } from '../support/timeline.ts';

const own = ownServer({
  ADMIN_PASSWORD: undefined,
  REQUIRE_DECLARED_FLEETS: 'true',
  SIGNAL_RATE_LIMIT_PER_MINUTE: '1',
});

const fleetCommand = (...args: string[]) => runCommand(['fleet', ...args, '--url', own.server.url]);

async function agentIn(fleet: string, retention_days: number | null) {
  await own.admin.put(`/fleets/${fleet}`, { retention_days }).expect(200);
  return own.admin.addAgent({ fleet });
}

test('no agent gets into a fleet that is not declared', async () => {
  const { admin } = own;
  const old = { id: 'a'.repeat(32), name: 'Old', token_hash: null, created_at: new Date().toISOString() };
  const attempts = () =>
    Promise.all([
      admin.post('/agents', { name: 'Scout' }),
      admin.post('/import/agents', { items: [old] }),
      admin.put('/channels/shop/escalation', { severity: 'crit' }),
      admin.post('/local-agent'),
    ]);

  for (const reply of await attempts())
    expect(expectProblem(reply, 422).detail).toContain('agent-center fleet set "default"');
  expect((await admin.get('/fleets')).body.items).toEqual([]);

  await admin.put('/fleets/default', {}).expect(200);
  expect((await attempts()).map(({ status }) => status)).toEqual([201, 200, 204, 200]);
});

test('a revoked identity is not deleted with its fleet, since it could then register again', async () => {
  for (const { slug } of (await own.admin.get('/agents')).body)
    await own.admin.delete(`/agents/${slug}`).expect(204);

  expect(expectProblem(await own.admin.delete('/fleets/default'), 409).detail).toContain('"this-machine"');
});

test('the command sets, lists and deletes a fleet', async () => {
  const { stdout } = await fleetCommand(
    'set',
    'Ops/EU',
    '--rate-limit',
    '30',
    '--retention-days',
    ' Default',
  );

  expect(stdout).toBe('The fleet ops/eu may send 30 posts a minute, and keeps cards for 90 days.\n');
  expect((await fleetCommand('list')).stdout).toMatch(/ops\/eu +yes +0 +0 of 30 +0 +- +90d \(default\)/);
  expect((await fleetCommand('delete', 'ops/eu')).code).toBe(0);
});

test.for([365, 0])('each fleet is pruned by its own retention, beside one with %i days', async (longest) => {
  const { admin, site } = own;
  const sql = (text, values) => query(site.databaseUrl, text, values);
  const fleets = { [`short-${longest}`]: 7, [`usual-${longest}`]: null, [`long-${longest}`]: longest };
  const ids = [];
  for (const [fleet, days] of Object.entries(fleets)) {
    const agent = await agentIn(fleet, days);
    for (const daysOld of [3, 30, 100, 400]) {
      const [ended, live] = [
        await agent.reports({ group_key: `ended ${daysOld}` }),
        await agent.reports({ group_key: `live ${daysOld}` }),
      ];
      for (const card of [ended, live]) {
        await admin.triages(card, 'read').expect(200);
        await admin.triages(card, 'notes', { text: 'Keep' }).expect(201);
        await age(site.databaseUrl, card, daysOld);
        ids.push(card.id);
      }
      await sql('UPDATE timeline_entries SET at = at - $2::interval WHERE card_id = ANY($1)', [
        [ended.id, live.id],
        `${daysOld} days`,
      ]);
      await agent.reports({ group_key: live.group_key });
      await ageRun(site.databaseUrl, (await reported(agent, { run_id: daysOld, state: 'done' })).id, daysOld);
    }
  }

  await admin.post('/prune').expect(200, { deleted: longest ? 6 : 5 });

  const keptAges = [[3], [3, 30], longest ? [3, 30, 100] : [3, 30, 100, 400]];
  for (const [index, fleet] of Object.keys(fleets).entries()) {
    const cards = await admin.cards({ fleet });
    expect(await listedRunIds(admin, { fleet })).toEqual(keptAges[index].map(String));
    const isKept = ({ group_key }) => keptAges[index].includes(Number(group_key.split(' ')[1]));
    expect(cards.filter(({ group_key }) => group_key.startsWith('ended')).map(isKept)).toEqual(
      keptAges[index].map(() => true),
    );
    for (const card of cards.filter(({ occurrences }) => occurrences === 2)) {
      const { history } = (await admin.get(`/notifications/${card.id}`)).body;
      const kinds = kindsOf(await timelineOf(admin, card));
      expect([history.length, kinds.includes('read'), kinds.includes('note')]).toEqual([
        isKept(card) ? 2 : 1,
        isKept(card),
        true,
      ]);
    }
  }
  for (const table of ['occurrences', 'timeline_entries'])
    expect(
      await sql(`SELECT FROM ${table} WHERE card_id = ANY($1) AND card_id NOT IN (SELECT id FROM cards)`, [
        ids,
      ]),
    ).toEqual([]);
});

test("a blocker's entries and a message that is set aside go by their fleets' retention", async () => {
  const { admin, site } = own;
  const agents = [await agentIn('brief', 7), await agentIn('lasting', 365)];
  const ask = { category: 'attention', blocked_on: 'the vault' };
  for (const agent of agents) await agent.reports(ask);
  const [card] = await admin.cards({ fleet: 'brief' });
  await query(
    site.databaseUrl,
    `UPDATE timeline_entries SET at = at - interval '100 days' WHERE cause = $1`,
    [card.cause],
  );
  await query(
    site.databaseUrl,
    `INSERT INTO set_aside_messages (id, agent_id, message, reason, set_aside_at)
     SELECT gen_random_uuid(), id, '{}', fleet, now() - interval '100 days' FROM agents WHERE fleet IN ('brief', 'lasting')`,
  );

  await admin.post('/prune').expect(200);

  expect(
    await query(site.databaseUrl, 'SELECT fleets FROM timeline_entries WHERE cause = $1', [card.cause]),
  ).toEqual([{ fleets: ['lasting'] }]);
  expect((await admin.get('/queue/set-aside')).body.items).toMatchObject([{ reason: 'lasting' }]);
});

test('the card about a throttle outlasts the retention, and the command warns of what does not', async () => {
  const { admin, site } = own;
  await admin.put('/fleets/loud', { rate_limit_per_minute: 1 }).expect(200);
  const agent = await admin.addAgent({ fleet: 'loud' });
  await agent.postsBatch([POST, POST]).expect(200);
  const cards = () => admin.cards({ fleet: 'loud' });
  await expect.poll(cards).toHaveLength(2);
  for (const card of await cards()) await age(site.databaseUrl, card, 3);

  const { stderr } = await fleetCommand('set', 'loud', '--retention-days', '2');
  await admin.post('/prune').expect(200);

  expect(stderr).toContain('have not fired for 2 days, open asks too');
  expect(await cards()).toMatchObject([{ type: 'fleet.throttled' }]);
});

test('a card about signals is raised again once posts are refused too', async () => {
  await own.admin.put('/fleets/chatty', {}).expect(200);
  const agent = await addMember(own.admin, 'chatty', { fleet: 'chatty', emit: ['chatty'] });
  const asks = () => own.admin.cards({ fleet: 'chatty', category: 'attention' });
  for (const message of ['One', 'Two']) await agent.sends({ message });
  await expect.poll(asks).toMatchObject([{ body: expect.stringContaining('1 signal a minute') }]);
  await own.admin.triages((await asks())[0], 'archive').expect(200);

  for (const size of [300, 300, 20]) await agent.postsBatch(Array(size).fill(POST));

  await expect.poll(asks).toMatchObject([{ body: expect.stringContaining('600 posts a minute') }]);
});

test('a fleet that stays throttled does not put off its alarms for good', async () => {
  const { admin, site } = own;
  const sql = (text: string) => query(site.databaseUrl, text);
  await admin.put('/fleets/flooded', { rate_limit_per_minute: 1 }).expect(200);
  const loud = await admin.addAgent({ fleet: 'flooded' });
  for (const name of ['Late', 'Silent'])
    await admin.addAgent({ fleet: 'flooded', name, expect_again_in: 3600 });
  await loud.postsBatch([POST, POST]).expect(200);
  await expect.poll(() => admin.cards({ fleet: 'flooded', type: 'fleet.throttled' })).toHaveLength(1);

  await sql(`UPDATE throttles SET since = since - interval '1 day' WHERE subject = 'flooded'`);
  await sql(`
    UPDATE agents SET expected_by = now() - interval '1 minute',
      expected_since = now() - CASE name WHEN 'Late' THEN interval '61 minutes' ELSE interval '121 minutes' END
    WHERE fleet = 'flooded' AND expect_again_in IS NOT NULL`);

  await expect
    .poll(() => admin.cards({ fleet: 'flooded', type: 'agent.silent' }))
    .toMatchObject([{ agent_name: 'Silent', body: expect.stringContaining('may have been turned away') }]);
});
