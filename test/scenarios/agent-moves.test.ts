import { expect, onTestFinished } from 'vitest';
import { assertBlockersMatchRecount } from '../support/blocker-recount.ts';
import { ask, blockersOf } from '../support/blockers.ts';
import { distinctPosts, inAnHour } from '../support/cards.ts';
import { cardOf, escalate, stepReceiver } from '../support/escalations.ts';
import { startPagerDuty } from '../support/pagerduty.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { copyRun, listedRuns, reported, runDetail } from '../support/read-runs.ts';
import { startReceiver } from '../support/receiver.ts';
import { test as scenario } from '../support/scenario.ts';
import { blockerTimelineOf, kindsOf, notesIn, timelineOf } from '../support/timeline.ts';

const test = scenario.extend<{ newFleet: string; newInbox: any; move: () => Promise<any> }>({
  newFleet: ({ fleet }, use) => use(`${fleet}-new`),
  newInbox: async ({ admin, newFleet }, use) => use(await admin.addViewer({ fleets: [newFleet] })),
  move: ({ admin, agent, newFleet }, use) =>
    use(
      async () => (await admin.patch(`/agents/${agent.record.slug}`, { fleet: newFleet }).expect(200)).body,
    ),
});

test('cards in every state leave the old fleet and its streams, and arrive in the new', async ({
  agent,
  inbox,
  newInbox,
  newFleet,
  move,
}) => {
  await inbox.post('/rules', { match: { type: 'input.*' }, action: 'mute' }).expect(201);
  const [muted, snoozed, archived] = [
    await agent.reports(ask('Go?')),
    await agent.reports({ group_key: 'later' }),
    await agent.reports(),
  ];
  await inbox.triages(snoozed, 'snooze', { until: inAnHour() }).expect(200);
  await agent.resolves();
  const [oldStream, newStream] = [await inbox.stream(), await newInbox.stream()];
  onTestFinished(() => [oldStream, newStream].forEach((stream) => stream.close()));

  expect(await move()).toMatchObject({ fleet: newFleet, slug: agent.record.slug });

  await expect.poll(() => newStream.of('notification')).toHaveLength(3);
  await expect.poll(() => oldStream.of('reset')).toHaveLength(1);
  expect(oldStream.of('notification')).toEqual([]);
  expect(await inbox.facets()).toMatchObject({ agents: [], states: { open: 0, snoozed: 0, archived: 0 } });
  expect(await newInbox.facets()).toMatchObject({ states: { open: 1, snoozed: 1, archived: 1 } });
  expectProblem(await inbox.get(`/notifications/${archived.id}`), 404);
  expect(await newInbox.cards()).toMatchObject([{ id: muted.id, rule: null, read_at: null }]);
  expect(await agent.reports({ group_key: 'later' })).toMatchObject({ id: snoozed.id, fleet: newFleet });
});

test('it takes an admin of both fleets, and the log of each names only its own', async ({
  admin,
  agent,
  fleet,
  newFleet,
}) => {
  const path = `/agents/${agent.record.slug}`;
  const adminOf = (...fleets: string[]) => admin.addViewer({ fleets, role: 'fleet_admin' });
  const [ofOld, ofNew, ofBoth] = [
    await adminOf(fleet),
    await adminOf(newFleet),
    await adminOf(fleet, newFleet),
  ];
  await admin.addAgent({ name: agent.record.name, fleet: newFleet });

  expectProblem(await ofOld.patch(path, { fleet: newFleet }), 403);
  expectProblem(await ofBoth.patch(path, { fleet: newFleet }), 409);
  await ofBoth.patch(path, { fleet: newFleet, name: 'Newcomer' }).expect(200);

  expectProblem(await ofOld.post(`${path}/token`), 404);
  const movesSeenBy = async (reader) =>
    (await reader.get('/audit')).body.items.flatMap(({ action, detail }) =>
      action === 'agent.move' ? detail : [],
    );
  expect(await movesSeenBy(ofOld)).toEqual([{ earlier_fleet: fleet }]);
  expect(await movesSeenBy(ofNew)).toEqual([{ fleet: newFleet }]);
});

test("an ask leaves its blocker's owner and notes behind, and takes its own notes along", async ({
  admin,
  agent,
  inbox,
  newInbox,
  fleet,
  newFleet,
  move,
}) => {
  const stuck = ask('Stuck', { blocked_on: `vpn of ${fleet}` });
  const card = await agent.reports(stuck);
  for (const each of [fleet, fleet, newFleet]) await (await admin.addAgent({ fleet: each })).reports(stuck);
  const [blocker] = await blockersOf(inbox);
  await inbox.post(`/blockers/${blocker.id}/take`).expect(200);
  await inbox.post(`/blockers/${blocker.id}/notes`, { text: 'On the blocker' }).expect(201);
  await inbox.triages(card, 'notes', { text: 'On the ask' }).expect(201);

  await move();

  await Promise.all([inbox, newInbox].map(assertBlockersMatchRecount));
  expect(await cardOf(newInbox, card)).toMatchObject({ owner: null });
  const own = await timelineOf(newInbox, card);
  expect(kindsOf(own)).toEqual(['fired', 'taken', 'note', 'moved', 'released']);
  const left = await blockerTimelineOf(inbox, { id: blocker.cause });
  const joined = await blockerTimelineOf(newInbox, { id: blocker.cause });
  expect([own, left, joined].map(notesIn)).toEqual([['On the ask'], ['On the blocker'], ['On the ask']]);
  expect(left.find(({ kind }) => kind === 'taken')).toMatchObject({ cards: 3 });
  expect(kindsOf(joined)).not.toContain('taken');
});

test("the new fleet's escalation takes over, and the old fleet's incident is resolved until it moves back", async ({
  admin,
  agent,
  newInbox,
  fleet,
  newFleet,
  move,
}) => {
  const [pagerDuty, receiver] = [await startPagerDuty(), await stepReceiver(admin, newFleet)];
  const { body: pager } = await admin
    .post('/destinations', {
      kind: 'pagerduty',
      url: pagerDuty.url,
      routing_key: pagerDuty.routing_key,
      match: { fleet },
    })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${pager.id}`)));
  await escalate(admin, { match: { fleet }, steps: [{ after: '1h', destination: pager.id }] });
  await escalate(admin, { match: { fleet: newFleet }, steps: [{ after: '1s', destination: receiver.id }] });
  const card = await agent.reports(ask(`Ship ${fleet}?`));
  await expect.poll(async () => kindsOf(await timelineOf(admin, card))).toContain('pinged');

  await move();

  await expect.poll(receiver.titles).toHaveLength(1);
  await expect.poll(() => pagerDuty.incidents).toMatchObject([{ status: 'resolved' }]);
  expect(await cardOf(newInbox, card)).toMatchObject({ escalation: null });
  expect(JSON.stringify(await timelineOf(newInbox, card))).not.toContain(pager.name);

  await admin.patch(`/agents/${agent.record.slug}`, { fleet }).expect(200);
  await expect
    .poll(() => pagerDuty.incidents)
    .toMatchObject([{ status: 'resolved' }, { status: 'triggered' }]);
});

test("a blocker that has moved away does not silence the old fleet's next ask", async ({
  admin,
  fleet,
  newFleet,
}) => {
  const receiver = await startReceiver();
  const { body: hook } = await admin
    .post('/destinations', { kind: 'webhook', url: receiver.url, match: { fleet } })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${hook.id}`)));
  const titles = () => receiver.json().map(({ data }) => data.title);
  const [stayer, ...movers] = await Promise.all([1, 2, 3].map(() => admin.addAgent({ fleet })));
  const stuck = ask('Stuck', { blocked_on: `vpn of ${fleet}` });
  await Promise.all(movers.map((each) => each.reports(stuck)));
  await expect.poll(titles).toContainEqual(expect.stringContaining('2 agents'));

  for (const { record } of movers)
    await admin.patch(`/agents/${record.slug}`, { fleet: newFleet }).expect(200);
  await stayer.reports(stuck);

  await expect.poll(titles).toContain(`${stayer.record.name}: Stuck`);
});

test('a worker finishes a move of several chunks that nobody else does, and changes its lane', async ({
  site,
  agent,
  inbox,
  newInbox,
  fleet,
  newFleet,
}) => {
  await agent.postsBatch(distinctPosts(280));
  await expect.poll(async () => (await inbox.facets()).counts.total).toBe(280);

  // This is what an API replica leaves if it dies right after its commit.
  await query(
    site.databaseUrl,
    `WITH moved AS (UPDATE agents SET fleet = $2, lane = $3 WHERE id = $1)
    INSERT INTO agent_changes VALUES ($1, 'admin', false, NULL, 'epoch')`,
    [agent.record.id, newFleet, { fleet }],
  );

  await expect.poll(async () => (await newInbox.facets()).counts.total).toBe(280);
  expect(await inbox.cards()).toEqual([]);
  await expect
    .poll(() => query(site.databaseUrl, 'SELECT lane FROM agents WHERE id = $1', [agent.record.id]))
    .not.toEqual([{ lane: { fleet } }]);
});

test('runs follow their agent to its new fleet and name', async ({
  site,
  admin,
  agent,
  inbox,
  newInbox,
  move,
}) => {
  const { run } = await agent.reports(ask('Go?', { run_id: 'asking' }));
  await copyRun(site.databaseUrl, (await reported(agent, { run_id: 'ended', state: 'done' })).id, 600);
  const countFor = async (reader) => (await listedRuns(reader, { limit: 200 })).length;

  await move();
  await admin.patch(`/agents/${agent.record.slug}`, { name: 'Renamed' }).expect(200);

  await expect.poll(() => countFor(inbox)).toBe(0);
  expect(await countFor(newInbox)).toBe(602);
  expectProblem(await inbox.get(`/runs/${run}`), 404);
  expect(await runDetail(newInbox, run)).toMatchObject({
    agent_name: 'Renamed',
    ask: { title: 'Go?' },
    steps: [{ title: 'Go?' }],
  });
  expect((await newInbox.get('/runs/counts')).body.waiting).toBe(1);
});
