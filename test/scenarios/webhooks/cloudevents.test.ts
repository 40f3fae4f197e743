import supertest from 'supertest';
import { expect } from 'vitest';
import { expectProblem } from '../../support/problem.ts';
import { test } from '../../support/scenario.ts';

const FAILED = {
  specversion: '1.0',
  id: '1',
  source: '/backups',
  subject: 'orders',
  type: 'com.example.backup.failed.v1',
};

const PATH = '/api/v1/ingest/webhooks/cloudevents';

const send = (agent, type, body) =>
  agent
    .ingest('/ingest/webhooks/cloudevents')
    .type(type)
    .send(typeof body === 'string' ? body : JSON.stringify(body));
const structured = (agent, event) => send(agent, 'Application/CloudEvents+JSON; charset=utf-8', event);

test('the three modes reach one card, and a redelivery counts once', async ({ agent, inbox }) => {
  await structured(agent, FAILED).expect(200, { accepted: 1 });
  await send(agent, 'application/cloudevents-batch+json', [FAILED, { ...FAILED, id: '2' }]).expect(200);
  await send(agent, 'text/plain', 'No room left')
    .set({ 'ce-specversion': '1.0', 'ce-id': '3', 'ce-source': '%2Fbackups', 'ce-subject': '"orders"' })
    .set('ce-type', FAILED.type)
    .expect(200);

  expect(await inbox.cards()).toMatchObject([
    { category: 'attention', occurrences: 3, body: 'No room left' },
  ]);
});

test('one id from two sources is two events', async ({ agent, inbox }) => {
  await structured(agent, FAILED);
  await structured(agent, { ...FAILED, source: '/other' });
  expect(await inbox.cards()).toHaveLength(2);
});

test('a success resolves the failure, and is news of its own', async ({ agent, inbox }) => {
  const succeeded = { ...FAILED, id: '2', type: 'com.example.backup.succeeded.v1' };
  await structured(agent, FAILED);
  await structured(agent, succeeded);
  expect(await inbox.cards()).toMatchObject([{ category: 'activity', occurrences: 1 }]);

  await structured(agent, { ...FAILED, id: '3' });
  await structured(agent, succeeded);
  expect(await inbox.cards()).toMatchObject([{ category: 'attention' }, { occurrences: 1 }]);
});

test('an older event that arrives late does not end an ask, and a newer one does', async ({
  agent,
  inbox,
}) => {
  const at = (hour) => ({ ...FAILED, id: String(hour), time: `2026-05-04T${hour}:00:00Z` });
  const type = 'com.example.backup.started.v1';
  await structured(agent, at(12));
  await structured(agent, { ...at(10), type });
  await structured(agent, at(11));
  expect(await inbox.cards()).toMatchObject([{ category: 'attention', occurrences: 2 }]);

  await structured(agent, { ...at(13), type });
  expect(await inbox.cards()).toMatchObject([{ category: 'activity', occurrences: 3 }]);
});

test('its data shapes the card, in base64 too', async ({ agent, inbox }) => {
  const data = { title: 'Sauvegarde échouée', priority: 'HIGH', tags: ['eu'], url: 'https://ci.example/7' };
  await structured(agent, { ...FAILED, data_base64: Buffer.from(JSON.stringify(data)).toString('base64') });
  expect(await inbox.cards()).toMatchObject([
    { title: data.title, priority: 'high', tags: ['eu'], source_link: data.url },
  ]);
});

test.for([
  [' vault.example credentials ', 'vault.example credentials'],
  ['x'.repeat(201), null],
  [{ host: 'vault.example' }, null],
])(
  'its data names an obstacle, which is dropped if it does not fit (%#)',
  async ([sent, kept], { agent, inbox }) => {
    await structured(agent, { ...FAILED, data: { blocked_on: sent } }).expect(200);
    expect(await inbox.cards()).toMatchObject([{ blocked_on: kept }]);
  },
);

test('what is no CloudEvent is told why', async ({ agent }) => {
  expectProblem(await structured(agent, { ...FAILED, id: undefined }), 422, 'id');
  expectProblem(await send(agent, 'text/plain', 'x').set('ce-id', '1'), 422, 'ce-source');
  expectProblem(await structured(agent, '{"id": '), 400);
  expectProblem(await send(agent, 'application/cloudevents+avro', 'x'), 415);
});

test('Knative gets an empty answer, and still learns of a refusal', async ({ agent, inbox }) => {
  await structured(agent, FAILED).set('prefer', 'reply').expect(202, '');
  await structured(agent, FAILED).set('prefer', 'wait=5, Reply').expect(202, '');
  await structured(agent, FAILED).set('prefer', 'no-reply').expect(200, { accepted: 1 });
  expectProblem(await structured(agent, {}).set('prefer', 'reply'), 422);
  expect(await inbox.cards()).toMatchObject([{ occurrences: 1 }]);
});

test("Event Grid's handshake is agreed to, and its deliveries need a token", async ({
  site,
  agent,
  inbox,
}) => {
  const origin = { 'webhook-request-origin': 'eventgrid.azure.net' };
  const { headers } = await supertest(site.ingests[0])
    .options(PATH)
    .set({ ...origin, 'webhook-request-rate': '120' })
    .expect(200, '');
  expect(headers).toMatchObject({
    allow: 'POST, OPTIONS',
    'webhook-allowed-origin': 'eventgrid.azure.net',
    'webhook-allowed-rate': '*',
  });
  expect(headers).not.toHaveProperty('access-control-allow-origin');

  const event = { ...FAILED, time: '2026-05-04T09:00:00.1234567Z' };
  expectProblem(await supertest(site.ingests[0]).post(PATH).set(origin).send(event), 401);
  await structured(agent, event).set(origin).expect(200);
  expect(await inbox.cards()).toHaveLength(1);
});

test('the token can be in the address, on this route alone', async ({ site, agent, inbox }) => {
  const deliver = (path, access_token, body) =>
    supertest(site.ingests[0]).post(path).query({ access_token }).send(body);
  const { token } = agent.record;

  await deliver(PATH, token, FAILED).expect(200, { accepted: 1 });
  for (const wrong of [`${token}x`, '', [token, token], inbox.record.token])
    expect(expectProblem(await deliver(PATH, wrong, FAILED), 401).detail).not.toContain(token);
  expectProblem(await deliver('/api/v1/notifications', token, { type: 'a', title: 'b' }), 401);
  expect(await inbox.cards()).toHaveLength(1);
});

test('terminal codes are taken out of its text, and left in its group key', async ({ agent, inbox }) => {
  const red = (text) => `\x1b[31m${text}\x1b[0m`;
  const data = { title: red('Full'), body: red('No room'), tags: [red('eu'), red('')], group_key: red('a') };
  await structured(agent, { ...FAILED, data: { ...data, source_app: red('cron') } }).expect(200);
  await structured(agent, { ...FAILED, id: '2', data: { title: red(''), source_app: red('') } }).expect(200);

  expect(await inbox.cards()).toMatchObject([
    { title: FAILED.type },
    { title: 'Full', body: 'No room', tags: ['eu'], source_app: 'cron', group_key: data.group_key },
  ]);
});
