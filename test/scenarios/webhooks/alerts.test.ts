import { expect } from 'vitest';
import { titles } from '../../support/cards.ts';
import { expectProblem } from '../../support/problem.ts';
import { test } from '../../support/scenario.ts';

const FIRING = {
  status: 'firing',
  fingerprint: 'a1',
  labels: { alertname: 'DiskFull', severity: 'critical', instance: 'db-1', team: 'storage' },
  annotations: {
    summary: 'The disk is full',
    description: '2% is left',
    runbook_url: 'https://wiki.example/disk',
  },
  startsAt: '2026-05-04T09:00:00Z',
  endsAt: '0001-01-01T00:00:00Z',
  generatorURL: 'https://prometheus.example/graph',
};
const RESOLVED = { ...FIRING, status: 'resolved', endsAt: '2026-05-04T09:30:00Z' };

const notify = (agent, alerts, more = {}, sender = 'alertmanager') =>
  agent.ingest(`/ingest/webhooks/${sender}`).send({ version: '4', groupKey: '{}:{}', alerts, ...more });

test('each alert of a group is a card, which its own end resolves', async ({ agent, inbox }) => {
  const other = {
    ...FIRING,
    fingerprint: 'b2',
    labels: { alertname: 'Heartbeat', severity: 'none' },
    annotations: {},
  };

  await notify(agent, [FIRING, other]).expect(200, { accepted: 2 });
  expect(await inbox.cards({ order: 'priority' })).toMatchObject([
    {
      title: 'DiskFull: The disk is full (db-1)',
      body: '2% is left',
      category: 'attention',
      priority: 'urgent',
      source_link: FIRING.generatorURL,
      actions: [{ label: 'Runbook', url: 'https://wiki.example/disk' }],
      tags: ['severity:critical', 'team:storage'],
    },
    { title: 'Heartbeat', category: 'activity', priority: 'min' },
  ]);

  await notify(agent, [RESOLVED, other]).expect(200);
  expect(titles(await inbox.cards())).toEqual(['Heartbeat']);
});

test('the title names what is wrong, and the group key stays as it was released', async ({
  agent,
  inbox,
}) => {
  const labels = {
    alertname: 'KubePodCrashLooping',
    job: 'kube-state-metrics',
    instance: '10.42.0.7:8080',
    namespace: 'shop',
    pod: 'cart-7d9f',
  };
  const noData = { alertname: 'DatasourceNoData', rulename: 'High CPU' };
  await notify(agent, [{ ...FIRING, labels, annotations: { summary: 'Pod is crash looping.' } }]);
  await notify(agent, [{ ...FIRING, labels: noData, annotations: { Error: 'Timed out' } }], {}, 'grafana');

  expect(await inbox.cards()).toMatchObject([
    { title: 'DatasourceNoData: High CPU', body: 'Timed out', group_key: 'grafana/DatasourceNoData/a1' },
    {
      title: 'KubePodCrashLooping: Pod is crash looping. (shop/cart-7d9f)',
      group_key: 'alertmanager/KubePodCrashLooping/a1',
    },
  ]);
});

test('an annotation names the obstacle', async ({ agent, inbox }) => {
  await notify(agent, [{ ...FIRING, annotations: { blocked_on: 'nfs.example disk' } }]).expect(200);
  expect(await inbox.cards()).toMatchObject([{ blocked_on: 'nfs.example disk' }]);
});

test('a reminder leaves a read card read, and a new start brings it back', async ({ agent, inbox }) => {
  await notify(agent, [FIRING]);
  await inbox.triages((await inbox.cards())[0], 'read');

  await notify(agent, [FIRING]);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 1, read_at: expect.any(String) }]);

  await notify(agent, [{ ...FIRING, startsAt: '2026-05-04T12:00:00+02:00' }]);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 2, read_at: null }]);
});

test("the sender's clock gives the order", async ({ agent, inbox }) => {
  await notify(agent, [RESOLVED]);
  await notify(agent, [FIRING]);
  expect(await inbox.cards()).toEqual([]);

  await notify(agent, [{ ...FIRING, startsAt: '2026-05-04T10:00:00Z' }]);
  await notify(agent, [RESOLVED]);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 1 }]);
});

test('what does not fit is cut or dropped, and the card is made', async ({ agent, inbox }) => {
  const annotations = {
    summary: `${'😀'.repeat(400)}\0`,
    description: 'x'.repeat(2_000_000),
    runbook_url: 'see wiki',
  };
  const labels = { alertname: 'N'.repeat(500), huge: 'y'.repeat(20_000) };

  await notify(agent, [{ ...FIRING, labels, annotations, generatorURL: 'javascript:alert(1)' }, null]).expect(
    200,
  );

  const [card] = await inbox.cards();
  expect(card).toMatchObject({ source_link: null, actions: [], body: `${'x'.repeat(3999)}…` });
  expect(card.title).toHaveLength(300);
  await notify(agent, [{ ...RESOLVED, labels }]);
  expect(await inbox.cards()).toEqual([]);
});

test('alerts that the sender left out are reported', async ({ agent, inbox }) => {
  for (let delivery = 0; delivery < 2; delivery++) await notify(agent, [FIRING], { truncatedAlerts: 7 });
  expect(await inbox.cards({ type: 'alert.truncated' })).toMatchObject([
    { title: expect.stringMatching(/^7 more alerts/), occurrences: 1 },
  ]);
});

test("Grafana's links become actions", async ({ agent, inbox }) => {
  const links = {
    panelURL: 'https://grafana.example/d/1?viewPanel=2',
    silenceURL: 'https://grafana.example/silence',
  };
  const alert = { ...FIRING, ...links, annotations: {}, dashboardURL: '', values: null };

  await notify(agent, [alert], { version: '1', orgId: 1, state: 'alerting' }, 'grafana').expect(200);

  expect(await inbox.cards()).toMatchObject([
    { source_app: 'grafana', actions: [{ url: links.panelURL }, { url: links.silenceURL }] },
  ]);
});

test('a payload from a template of its own is told what it lacks', async ({ agent }) => {
  expectProblem(await agent.ingest('/ingest/webhooks/grafana').send({ text: 'Hello' }), 422, 'alerts');
});
