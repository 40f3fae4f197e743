import { expect } from 'vitest';
import { bearer, Reader } from '../support/actors.ts';
import { eventually } from '../support/eventually.ts';
import { expectProblem } from '../support/problem.ts';
import { deviceOf, startReceiver } from '../support/receiver.ts';
import { test as base } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';

// Which role may call which route is in test/system/roles. This is what a role's holder could do beyond that.

const test = base.extend<{ other: string; lead: Reader & { record: { label: string } } }>({
  other: ({}, use) => use(unique('other')),
  /** It administers the test's fleet, and no other. */
  lead: async ({ admin, fleet }, use) => use(await admin.addViewer({ fleets: [fleet], role: 'fleet_admin' })),
});

const labelsOf = async (caller) => (await caller.get('/viewers').expect(200)).body.map(({ label }) => label);
const auditOf = async (caller) => (await caller.get('/audit').expect(200)).body.items.reverse();

test("a change of a viewer's roles keeps its token, and its stream and devices follow", async ({
  admin,
  agent,
  inbox,
  fleet,
  other,
}) => {
  const [stream, device] = [await inbox.stream(), await deviceOf(inbox)];
  expect(inbox.record).toMatchObject({ role: 'responder', roles: { [fleet]: 'responder' } });

  const { body } = await admin
    .patch(`/viewers/${inbox.record.label}`, { fleets: [other], role: 'Reader' })
    .expect(200);

  expect(body).toMatchObject({ fleets: [other], role: 'reader' });
  expect((await inbox.get('/me')).body.roles).toEqual({ [other]: 'reader' });
  await eventually(() => expect(stream.ended).toBe(true));
  expect(stream.of('reset')).toEqual([{}]);
  await agent.reports({ priority: 'urgent', title: 'Old fleet' });
  await (await admin.addAgent({ fleet: other })).reports({ priority: 'urgent', title: 'New fleet' });
  await eventually(() => expect(device.titles()).toEqual([expect.stringContaining('New fleet')]));
});

test('a fleet admin grants no fleet that it lacks, and takes over no wider viewer', async ({
  admin,
  lead,
  fleet,
  other,
  site,
}) => {
  for (const access of [{}, { fleets: [fleet, other] }, { roles: { [fleet]: 'responder', '*': 'reader' } }])
    expectProblem(await lead.post('/viewers', { label: unique('viewer'), ...access }), 403);
  expectProblem(await lead.patch(`/viewers/${lead.record.label}`, { fleets: [fleet, other] }), 403);

  const { label } = (await admin.addViewer({ fleets: [fleet, other], role: 'reader' })).record;
  const refusals = [
    await lead.post(`/viewers/${label}/token`),
    await lead.patch(`/viewers/${label}`, { fleets: [fleet] }),
    await lead.delete(`/viewers/${label}`),
  ];
  for (const reply of refusals) expect(expectProblem(reply, 403).detail).not.toContain(other);
  await admin.delete(`/viewers/${label}`).expect(204);
  expectProblem(await lead.post('/viewers', { label, fleets: [fleet] }), 409);

  const { body } = await lead
    .post('/viewers', { label: unique('viewer'), fleets: [fleet], role: 'fleet_admin' })
    .expect(201);
  expect(await labelsOf(new Reader(site, bearer(body.token)))).toEqual(
    [lead.record.label, body.label].sort(),
  );
});

test("a fleet admin's agents are in its fleet, and it gets no token that holds a channel", async ({
  admin,
  lead,
  fleet,
  space,
}) => {
  expect((await lead.post('/agents', { name: unique('agent') }).expect(201)).body.fleet).toBe(fleet);
  expectProblem(await lead.post('/agents', { name: unique('agent'), listen: `${space}.*` }), 403);

  const granted = await admin.addAgent({ fleet, emit: `${space}.*` });
  expectProblem(await lead.post(`/agents/${granted.record.slug}/token`), 403);
  await granted.get('/me').expect(200);
  await lead.delete(`/agents/${granted.record.slug}`).expect(204);
});

test("a fleet admin's destination stays in its fleet, and no log shows it another's cards", async ({
  admin,
  lead,
  fleet,
  other,
}) => {
  const receiver = await startReceiver();
  const hook = { kind: 'webhook', url: receiver.url };
  const { body: own } = await lead.post('/destinations', hook).expect(201);
  expect(own.match).toEqual({ fleet });
  expect((await lead.patch(`/destinations/${own.id}`, { match: {} }).expect(200)).body.match).toEqual({
    fleet,
  });
  expectProblem(await lead.patch(`/destinations/${own.id}`, { match: { fleet: other } }), 403);

  await admin.patch(`/destinations/${own.id}`, { match: { fleet: other } }).expect(200);
  await (await admin.addAgent({ fleet: other })).reports({ title: 'Their secret' });
  const logOf = async (caller) => (await caller.get(`/destinations/${own.id}/pings`).expect(200)).body.items;
  await eventually(async () => expect(await logOf(admin)).toMatchObject([{ status: 'sent' }]));
  await admin.patch(`/destinations/${own.id}`, { match: { fleet } }).expect(200);

  const hidden = { status: 'sent', title: 'About a fleet that you do not read' };
  expect(await logOf(lead)).toMatchObject([hidden]);
  expect((await lead.get('/destinations')).body.items).toMatchObject([{ last_ping: hidden }]);
  expect((await logOf(admin))[0].title).toContain('Their secret');
  await lead.delete(`/destinations/${own.id}`).expect(204);
});

test('a responder can neither end a locked rule nor override it with one of its own', async ({
  agent,
  inbox,
  lead,
}) => {
  const urgent = { match: { type: 'job.*' }, action: 'set_priority', priority: 'urgent', locked: true };
  expectProblem(await inbox.post('/rules', urgent), 403);
  const { body: rule } = await lead.post('/rules', urgent).expect(201);
  expect(expectProblem(await inbox.delete(`/rules/${rule.id}`), 403).detail).toContain('locked');
  await agent.reports();

  expect((await inbox.post('/rules/preview', { match: {} })).body).toMatchObject({ count: 1, locked: 1 });
  const archiving = await inbox
    .post('/rules', { match: {}, action: 'archive', apply_to_open: true })
    .expect(201);
  await agent.reports();
  expect(archiving.body.changed).toBe(0);
  expect(await inbox.cards()).toMatchObject([{ priority: 'urgent', occurrences: 2 }]);

  await lead.patch(`/rules/${rule.id}`, { locked: false }).expect(200);
  await agent.reports();
  expect(await inbox.cards()).toEqual([]);
  await inbox.delete(`/rules/${rule.id}`).expect(204);
});

test("a fleet admin's audit log has its fleet's entries, and no other fleet's names or any channel", async ({
  admin,
  lead,
  fleet,
  other,
  space,
}) => {
  const { slug } = (await admin.addAgent({ fleet, listen: `${space}.*` })).record;
  await admin.patch(`/agents/${slug}/grants`, { emit: `${space}.*` }).expect(200);
  await lead.put(`/agents/${slug}/deadline`, { expect_again_in: '25h' }).expect(200);
  const theirs = await admin.addAgent({ name: unique('Their Name'), fleet: other });
  const { body: rule } = await lead
    .post('/rules', { match: { agent: theirs.record.slug }, action: 'mute' })
    .expect(201);
  await lead.patch(`/rules/${rule.id}`, { locked: true }).expect(200);
  const { label } = (await admin.addViewer({ fleets: [fleet, other] })).record;
  await admin.patch(`/viewers/${label}`, { fleets: [fleet] }).expect(200);
  await lead.patch(`/viewers/${label}`, { role: 'reader' }).expect(200);

  const entries = await auditOf(lead);
  expect(entries.map(({ action }) => action)).toEqual([
    'viewer.add',
    'agent.add',
    'agent.expect',
    'rule.add',
    'rule.lock',
    'viewer.change',
  ]);
  expect(entries.at(-1).detail).toMatchObject({
    roles: { [fleet]: 'reader' },
    earlier_roles: { [fleet]: 'responder' },
  });
  for (const secret of [other, space, 'Their Name']) expect(JSON.stringify(entries)).not.toContain(secret);
});
