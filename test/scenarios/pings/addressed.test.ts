import { expect, onTestFinished } from 'vitest';
import { ask, hire } from '../../support/blockers.ts';
import { startPagerDuty } from '../../support/pagerduty.ts';
import { deviceOf } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';

async function add(admin, path, fields) {
  const { body } = await admin.post(path, fields).expect(201);
  onTestFinished(async () => void (await admin.delete(`${path}/${body.id}`)));
  return body;
}

/** Quiet hours from an hour ago to an hour from now. */
function quietNow() {
  const [from, to] = [-1, 1].map((hours) =>
    new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16),
  );
  return { from, to, time_zone: 'UTC' };
}

test("a step gets through a device's match and quiet hours, and an assignment waits for their end", async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const phone = await deviceOf(inbox, { name: 'Phone', quiet_hours: quietNow() });
  const to = `viewer:${inbox.record.label}`;
  await add(admin, '/escalations', {
    name: 'Night',
    match: { fleet, tag: 'night' },
    steps: [{ after: '0s', person: to }],
  });
  const assigned = await agent.reports(ask('Choose a region', { priority: 'low' }));
  await admin.triages(assigned, 'assign', { to }).expect(200);
  await agent.reports(ask('Approve the refund', { priority: 'low', tags: ['night'] }));

  const step = {
    title: `Escalated: ${agent.record.name}: Approve the refund`,
    body: 'Nobody has taken this. It is at step 1 of 1 of the escalation "Night".',
  };
  await expect.poll(phone.pushes).toMatchObject([step]);
  await inbox.patch(`/devices/${phone.record.id}`, { quiet_hours: null }).expect(200);

  await expect
    .poll(phone.pushes)
    .toMatchObject([
      step,
      { title: `Assigned to you: ${agent.record.name}: Choose a region`, body: 'Assigned to you by admin.' },
    ]);
  await expect
    .poll(async () => (await inbox.get(`/notifications/${assigned.id}/timeline`)).body.items)
    .toContainEqual(expect.objectContaining({ kind: 'pinged', to, via: 'Phone' }));
});

test("a step's incident is the only one for escalations only, and stays open for an ask that joins later", async ({
  admin,
  fleet,
  agent,
}) => {
  const { url, routing_key, incidents, statuses } = await startPagerDuty();
  const fields = { kind: 'pagerduty', url, routing_key, match: { fleet }, escalations_only: true };
  const { id } = await add(admin, '/destinations', fields);
  await add(admin, '/escalations', {
    match: { fleet },
    min_priority: 'urgent',
    steps: [{ after: '0s', destination: id }],
  });
  const [first, second] = await hire(admin, fleet, 2);
  await agent.reports(ask('Choose a region'));
  await first.reports(ask(`Approve ${fleet}`, { group_key: 'shared', priority: 'urgent' }));
  await expect.poll(statuses).toEqual(['triggered']);

  const joiner = await second.reports(ask(`Approve ${fleet}`, { group_key: 'shared' }));
  await first.resolves('shared').expect(200);
  await admin
    .triages(joiner, 'snooze', { until: new Date(Date.now() + 3_600_000).toISOString() })
    .expect(200);
  await expect.poll(statuses).toEqual(['acknowledged']);
  await second.resolves('shared').expect(200);

  await expect.poll(statuses).toEqual(['resolved']);
  expect(incidents[0].trigger.payload.summary).toBe(`Escalated: ${first.record.name}: Approve ${fleet}`);
});
