import { openDatabase, sendDueSteps } from '@agent-center/store';
import { expect, onTestFinished } from 'vitest';
import { ask, blockersOf, hire } from '../support/blockers.ts';
import { inAnHour } from '../support/cards.ts';
import { cardOf, escalate, stepReceiver } from '../support/escalations.ts';
import { deviceOf } from '../support/receiver.ts';
import { test } from '../support/scenario.ts';
import { unique } from '../support/scratch.ts';
import { runCommand } from '../support/server.ts';
import { endSnoozes } from '../support/snoozes.ts';

const HOUR_MS = 3_600_000;
const keyed = (key, fields = {}) => ask(`May I ${key}?`, { group_key: key, ...fields });
const errorsOf = async (request) => (await request.expect(422)).body.errors;

test('an ask that nobody takes goes to each step in turn, though it is read and repeats', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const [first, last] = [await stepReceiver(admin, fleet), await stepReceiver(admin, fleet)];
  const device = await deviceOf(inbox);
  const { id } = await escalate(admin, {
    name: 'On call',
    match: { fleet },
    min_priority: 'high',
    steps: [
      { after: 0, destination: first.id },
      { after: '1s', person: inbox.record.label },
      { after: '1s', destination: last.name.toUpperCase() },
      { after: '1h', destination: first.id },
    ],
  });
  const minor = await agent.reports(keyed('rest'));
  const posted = await agent.reports(keyed('deploy', { priority: 'high' }));
  await agent.reports(keyed('deploy', { priority: 'high', title: 'May I deploy now?' }));
  await inbox.triages(posted, 'read').expect(200);

  await expect.poll(last.titles).toEqual([expect.stringContaining('May I deploy now?')]);
  await expect.poll(device.pushes).toHaveLength(1);
  expect(first.pings()).toHaveLength(1);
  const card = await cardOf(inbox, posted);
  expect(card.escalation).toMatchObject({ id, name: 'On call', step: 4, steps: 4, to: first.name });
  expect(card.escalated_at).not.toBeNull();
  expect(await cardOf(inbox, minor)).toMatchObject({ escalation: null, escalated_at: null });
  const { body: timeline } = await inbox.get(`/notifications/${card.id}/timeline`).expect(200);
  expect(timeline.items.filter(({ kind }) => kind === 'escalated').map(({ step, to }) => [step, to])).toEqual(
    [
      [1, first.name],
      [2, `viewer:${inbox.record.label}`],
      [3, last.name],
    ],
  );
  expect(JSON.stringify([posted, (await agent.get('/me/notifications')).body])).not.toContain('escalat');
});

test('the wait goes on through repeats, and begins anew after whatever stopped it', async ({
  admin,
  site,
  fleet,
  agent,
  inbox,
}) => {
  const hook = await stepReceiver(admin, fleet);
  await escalate(admin, {
    match: { fleet },
    min_priority: 'normal',
    steps: [{ after: '1h', destination: hook.id }],
  });
  const card = await agent.reports(keyed('deploy'));
  const dueAt = async () => Date.parse((await cardOf(inbox, card)).escalation?.at);
  expect(await dueAt()).toBe(Date.parse(card.waiting_since) + HOUR_MS);
  await agent.reports(keyed('deploy', { title: 'Something else entirely', priority: 'urgent' }));
  expect(await dueAt()).toBe(Date.parse(card.waiting_since) + HOUR_MS);

  const act = async (action, body?) => (await inbox.triages(card, action, body).expect(200)).body;
  const post = (fields) => agent.reports(keyed('deploy', fields)).then(() => cardOf(inbox, card));
  let rule;
  async function mute() {
    rule = (await inbox.post('/rules', { match: {}, action: 'mute', apply_to_open: true }).expect(201)).body;
    return cardOf(inbox, card);
  }
  const ways = {
    take: [() => act('take'), () => act('release')],
    archive: [() => act('archive'), () => act('unarchive')],
    snooze: [() => act('snooze', { until: inAnHour() }), () => endSnoozes(site, fleet)],
    mute: [mute, () => inbox.delete(`/rules/${rule.id}`).expect(204)],
    'a lower priority': [() => post({ priority: 'low' }), () => post({ priority: 'high' })],
  };
  for (const [way, [stop, resume]] of Object.entries(ways)) {
    expect((await stop()).escalation, way).toBeNull();
    const resumedAt = Date.now();
    await resume();
    await expect.poll(dueAt, { message: way }).toBeGreaterThanOrEqual(resumedAt + HOUR_MS);
  }
  await agent.resolves('deploy').expect(200);
  expect((await cardOf(inbox, card)).escalation).toBeNull();
});

test('a blocker escalates as one whoever joins or leaves, and tells nothing of fleets outside the match', async ({
  admin,
  fleet,
  inbox,
}) => {
  const [first, second] = [await stepReceiver(admin, fleet), await stepReceiver(admin, fleet)];
  const [[oldest, other, late], [outsider]] = [
    await hire(admin, fleet, 3),
    await hire(admin, unique('fleet'), 1),
  ];
  const blocked = keyed('log in', { blocked_on: unique('vault') });
  const cards = [];
  for (const agent of [outsider, oldest, other]) cards.push(await agent.reports(blocked));
  const stepsAfter = (after) => [
    { after: 0, destination: first.id },
    { after, destination: second.id },
  ];

  const { id } = await escalate(admin, { match: { fleet }, steps: stepsAfter('1h') });

  await expect.poll(first.pings).toMatchObject([{ count: 2, cards: [{ fleet }, { fleet }] }]);
  const { escalation } = await cardOf(inbox, cards[2]);
  expect(escalation).toMatchObject({ step: 2 });
  await oldest.resolves('log in').expect(200);
  expect((await cardOf(inbox, await late.reports(blocked))).escalation).toEqual(escalation);
  expect(await blockersOf(inbox)).toMatchObject([{ escalation }]);
  expect((await cardOf(admin, cards[0])).escalation).toBeNull();

  await admin.patch(`/escalations/${id}`, { steps: stepsAfter(0) }).expect(200);
  await expect.poll(second.pings).toMatchObject([{ count: 2 }]);
  expect(first.pings()).toHaveLength(1);
  expect(await blockersOf(inbox)).toMatchObject([{ escalation: null }]);

  await Promise.all([other, late].map((agent) => agent.resolves('log in').expect(200)));
  await oldest.reports(blocked);
  await expect.poll(first.pings).toHaveLength(2);
});

/** Sends the steps of the next two hours, which no worker will do meanwhile. */
function stepSender({ databaseUrl }, fleet: string) {
  const db = openDatabase(databaseUrl, 1);
  onTestFinished(() => db.$disconnect());
  const until = new Date(Date.now() + 2 * HOUR_MS).toISOString();
  return async (limit = 10) => (await sendDueSteps(db, { fleet, until, limit, hasMail: false })).reached;
}

test('a blocker that is past its last step starts again for a more urgent ask, and only once', async ({
  admin,
  site,
  fleet,
  agent,
  inbox,
}) => {
  const hook = await stepReceiver(admin, fleet);
  await escalate(admin, { match: { fleet }, steps: [{ after: '1h', destination: hook.id }] });
  const sendSteps = stepSender(site, fleet);
  const join = async (key, priority) =>
    cardOf(inbox, await agent.reports(keyed(key, { blocked_on: fleet, priority })));
  await join('plan', 'normal');
  expect(await sendSteps()).toHaveLength(1);

  expect((await join('build', 'normal')).escalation).toBeNull();
  expect((await join('deploy', 'urgent')).escalation).toMatchObject({ step: 1 });
  expect(await sendSteps()).toHaveLength(1);
  expect((await join('restart', 'urgent')).escalation).toBeNull();
});

test('when more steps are due than a turn takes, an urgent ask goes along with the oldest', async ({
  admin,
  site,
  fleet,
  agent,
  inbox,
}) => {
  const hook = await stepReceiver(admin, fleet);
  await escalate(admin, { match: { fleet }, steps: [{ after: '1h', destination: hook.id }] });
  const cards = [];
  for (const [key, priority] of Object.entries({ plan: 'low', build: 'high', deploy: 'urgent' }))
    cards.push(await agent.reports(keyed(key, { priority })));

  await stepSender(site, fleet)(2);

  const after = await Promise.all(cards.map((card) => cardOf(inbox, card)));
  expect(after.map(({ escalated_at }) => escalated_at !== null)).toEqual([true, false, true]);
});

test('every escalation that matches applies, and cards follow a change, a renamed destination and a deletion', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const hook = await stepReceiver(admin, fleet);
  const card = await agent.reports(keyed('deploy', { tags: [fleet] }));
  const next = async () => (await cardOf(inbox, card)).escalation;
  const stepsAfter = (after) => [{ after, destination: hook.id }];
  const everywhere = await escalate(admin, { match: { tag: fleet }, steps: stepsAfter('2h') });
  expect(Date.parse((await next()).at)).toBeGreaterThanOrEqual(
    Date.parse(everywhere.created_at) + 2 * HOUR_MS,
  );
  const own = await escalate(admin, { match: { fleet }, steps: stepsAfter('1h') });
  expect(await next()).toMatchObject({ id: own.id, name: `Escalate to ${hook.name}` });

  await admin.patch(`/escalations/${own.id}`, { ...own, steps: stepsAfter('3h') }).expect(200);
  expect(await next()).toMatchObject({ id: everywhere.id });
  await admin.delete(`/escalations/${everywhere.id}`).expect(204);
  expect(await next()).toMatchObject({ id: own.id });
  await admin.patch(`/destinations/${hook.id}`, { name: 'Pager' }).expect(200);
  await expect.poll(next).toMatchObject({ to: 'Pager' });
  await admin.delete(`/escalations/${own.id}`).expect(204);
  expect(await next()).toBeNull();
});

test('a step whose destination or person has gone says so, and the later steps are still sent', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const [deleted, last] = [await stepReceiver(admin, fleet), await stepReceiver(admin, fleet)];
  const leaver = await admin.addViewer({ fleets: [fleet] });
  const steps = [{ destination: deleted.id }, { person: leaver.record.label }, { destination: last.id }];
  await escalate(admin, { match: { fleet }, steps: steps.map((step) => ({ ...step, after: 0 })) });
  await admin.delete(`/destinations/${deleted.id}`).expect(204);
  await admin.delete(`/viewers/${leaver.record.label}`).expect(204);

  const card = await agent.reports(keyed('deploy'));

  await expect.poll(last.pings).toHaveLength(1);
  expect((await admin.get('/escalations', { fleet })).body.items[0].steps).toMatchObject([
    { to: deleted.name, problem: expect.stringContaining('was deleted') },
    { problem: expect.stringContaining('may no longer take') },
    { problem: null },
  ]);
  const { body } = await inbox.get(`/notifications/${card.id}/timeline`);
  const entries = body.items.filter(({ kind }) => kind === 'escalated');
  expect(entries.map(({ reached_nobody }) => reached_nobody)).toEqual([true, true, undefined]);
});

test("a fleet admin's escalations stay within its fleets, their destinations and their people", async ({
  admin,
  fleet,
}) => {
  const elsewhere = unique('fleet');
  const lead = await admin.addViewer({ fleets: [fleet], role: 'fleet_admin' });
  const [ours, theirs] = [await stepReceiver(admin, fleet), await stepReceiver(admin, elsewhere)];
  const stranger = await admin.addViewer({ fleets: [elsewhere] });
  const reader = await admin.addViewer({ fleets: [fleet], role: 'reader' });
  const to = (step) => ({ steps: [{ after: '5m', ...step }] });

  const added = await escalate(lead, to({ destination: ours.name }));
  expect(added.match).toEqual({ fleet });
  for (const step of [
    { destination: theirs.id },
    { person: stranger.record.label },
    { person: reader.record.label },
  ])
    expect(await errorsOf(lead.post('/escalations', to(step)))).toMatchObject([
      { loc: `steps.0.${Object.keys(step)[0]}` },
    ]);
  await lead.patch(`/escalations/${added.id}`, { match: { fleet: elsewhere } }).expect(403);

  const admins = await escalate(admin, {
    match: { fleet },
    min_priority: 'urgent',
    ...to({ destination: theirs.id }),
  });
  await lead.patch(`/escalations/${admins.id}`, { min_priority: 'min' }).expect(422);
  await lead.patch(`/escalations/${admins.id}`, { name: 'Urgent' }).expect(200);
  const hidden = await escalate(admin, { match: { tag: fleet }, ...to({ destination: ours.id }) });
  await lead.delete(`/escalations/${hidden.id}`).expect(404);
  expect((await lead.get('/escalations')).body.items.map(({ id }) => id)).toEqual([added.id, admins.id]);
  const { items: log } = (await lead.get('/audit')).body;
  expect(log.map(({ action }) => action).filter((action) => action.startsWith('escalation'))).toEqual([
    'escalation.change',
    'escalation.add',
    'escalation.add',
  ]);
});

test('an escalation that could never apply is refused, as is one too many', async ({ admin, fleet }) => {
  const steps = [{ after: '5m', destination: (await stepReceiver(admin, fleet)).id }];
  const add = (fields) => admin.post('/escalations', { match: { fleet }, steps, ...fields });
  expect(await errorsOf(add({ match: { fleet, category: 'activity' } }))).toMatchObject([
    { loc: 'match.category' },
  ]);
  expect(await errorsOf(add({ match: { fleet, priority: 'low' }, min_priority: 'high' }))).toMatchObject([
    { loc: 'min_priority' },
  ]);

  const replies = await Promise.all(Array.from({ length: 21 }, () => add({})));

  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(20).fill(201), 409]);
});

test('the command adds an escalation, and changes and deletes it by name', async ({
  admin,
  site,
  fleet,
  inbox,
}) => {
  const hook = await stepReceiver(admin, fleet);
  const lead = await admin.addViewer({ fleets: [fleet], role: 'fleet_admin' });
  const env = { AGENT_CENTER_URL: site.apis[0], AGENT_CENTER_VIEWER_TOKEN: lead.record.token };
  const run = (...args) => runCommand(['escalation', ...args], env);
  const { label } = inbox.record;

  const added = await run(
    'add',
    'On call',
    '--step',
    `5m=@${label}`,
    '--step',
    `1h=${hook.name}`,
    '--tag',
    'db',
  );
  expect(added.stdout).toContain(`5m viewer:${label}, 1h ${hook.name}`);
  expect(added.stderr).toContain('reaches nobody. This person has no device');

  const changed = await run('change', 'on call', '--type', 'job.*', '--repeat', '--json');
  expect(JSON.parse(changed.stdout)).toMatchObject({
    match: { fleet, tag: 'db', type: 'job.*' },
    steps: [{ after: 300 }, { after: 3600 }],
    repeat: true,
  });
  await run('delete', 'On call');
  expect((await lead.get('/escalations')).body.items).toEqual([]);
});
