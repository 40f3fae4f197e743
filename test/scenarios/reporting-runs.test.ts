import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { test } from '../support/scenario.ts';

const ASK = { category: 'attention', title: 'Which ledger?', group_key: 'ledger' };

const report = (agent, fields) => agent.ingest('/ingest/runs').send({ run_id: 'nightly', ...fields });
const runOf = async (reader, id) => (await reader.get(`/runs/${id}`).expect(200)).body;
const statesOf = (reader, cards) =>
  Promise.all(cards.map(async ({ run }) => (await runOf(reader, run)).state));
const outline = ({ steps }) => steps.map((step) => step.state ?? `${step.kind}: ${step.title}`);

test('a run keeps what it reported, and its posts and changes of state in order', async ({
  agent,
  inbox,
}) => {
  const started = await report(agent, { name: 'Nightly', state: ' Working', colour: 'red' }).expect(200);
  expect(started.body).toMatchObject({ run_id: 'nightly', warnings: [expect.stringContaining('colour')] });
  const { id } = started.body;

  const ask = await agent.reports({ ...ASK, run_id: 'nightly' });
  expect(ask).toMatchObject({ run_id: 'nightly', run: id });
  expect(await runOf(inbox, id)).toMatchObject({
    state: 'waiting',
    ask: { id: ask.id, title: ASK.title },
    expected_by: null,
  });
  await agent.resolves('ledger').expect(200);
  await report(agent, { state: 'failed', detail: 'Disk full', input_tokens: 12 }).expect(200);
  await agent.reports({ run_id: 'nightly' });

  const run = await runOf(inbox, id);
  expect(run).toMatchObject({ name: 'Nightly', state: 'failed', detail: 'Disk full', input_tokens: 12 });
  expect(outline(run)).toEqual([
    'working',
    'post: Which ledger?',
    'ask_ended: Which ledger?',
    'failed',
    'post: Backup failed',
  ]);
});

test('a run_id belongs to the occurrence and to its agent', async ({ admin, fleet, agent, inbox }) => {
  const items = [1, 2].map((run_id) => ({
    ...POST,
    title: `Night ${run_id}`,
    run_id,
    idempotency_key: run_id,
  }));
  await agent.postsBatch([...items, ...items]).expect(200);
  const [card] = await inbox.cards();
  expect(card).toMatchObject({ run_id: '2', occurrences: 2 });
  expect(outline(await runOf(inbox, card.run))).toEqual(['post: Night 2']);

  const other = await admin.addAgent({ fleet });
  expect((await other.reports({ run_id: '2' })).run).not.toBe(card.run);
  expect(await agent.reports()).toMatchObject({ id: card.id, run_id: null, run: null });
});

test("an event's data can name its run", async ({ agent, inbox }) => {
  const event = { specversion: '1.0', id: '1', source: 'ci', type: 'build.started', data: { run_id: 41 } };
  await agent
    .ingest('/ingest/webhooks/cloudevents')
    .type('application/cloudevents+json')
    .send(JSON.stringify(event))
    .expect(200);

  await expect.poll(inbox.cards).toMatchObject([{ run_id: '41', run: expect.any(String) }]);
});

test('every run that posted an ask waits until it ends, and again if it is restored', async ({
  agent,
  inbox,
}) => {
  const cards = [await agent.reports({ ...ASK, run_id: 'a' }), await agent.reports({ ...ASK, run_id: 'b' })];
  await agent.reports({ ...ASK, run_id: 'b', group_key: 'other' });
  await report(agent, { run_id: 'a', state: 'done' }).expect(200);
  expect(await statesOf(inbox, cards)).toEqual(['waiting', 'waiting']);

  await inbox.triages(cards[0], 'archive').expect(200);
  expect(await statesOf(inbox, cards)).toEqual(['done', 'waiting']);
  await agent.resolves('other').expect(200);
  expect(await statesOf(inbox, cards)).toEqual(['done', 'working']);

  await inbox.triages(cards[0], 'unarchive').expect(200);
  expect(await statesOf(inbox, cards)).toEqual(['waiting', 'waiting']);
});

test("activity ends an ask for good, and the card's next ask is only its own run's", async ({
  agent,
  inbox,
}) => {
  const first = await agent.reports({ ...ASK, run_id: 'a' });
  await agent.postsBatch([
    { ...POST, group_key: 'ledger' },
    { ...POST, ...ASK, run_id: 'b' },
  ]);
  const [second] = await inbox.cards();
  await inbox.triages(second, 'archive').expect(200);
  await inbox.triages(second, 'unarchive').expect(200);

  expect(await statesOf(inbox, [first, second])).toEqual(['working', 'waiting']);
});

test('a run stops waiting when a rule archives its ask, or an admin deletes it', async ({
  admin,
  fleet,
  agent,
}) => {
  const deleted = await agent.reports({ ...ASK, run_id: 'a' });
  await admin.delete(`/notifications/${deleted.id}`).expect(204);
  const ruled = await agent.reports({ ...ASK, run_id: 'b' });
  await admin.post('/rules', { name: 'Hush', match: { fleet }, action: 'archive' }).expect(201);
  const last = await agent.reports({ ...ASK, run_id: 'c' });

  expect(last.archived_at).not.toBeNull();
  expect(await statesOf(admin, [deleted, ruled, last])).toEqual(['working', 'working', 'working']);
});

test('a run that misses its deadline is lost, raises no card, and comes back', async ({ agent, inbox }) => {
  const { id } = (await report(agent, { state: 'working', expect_again_in: 1 }).expect(200)).body;
  await expect.poll(() => runOf(inbox, id)).toMatchObject({ state: 'lost', ended_at: expect.any(String) });
  expect(await inbox.cards()).toEqual([]);

  await report(agent, { expect_again_in: '1h' }).expect(200);

  expect(outline(await runOf(inbox, id))).toEqual(['working', 'lost', 'working']);
});

test('a report has a receipt, and its retry cannot undo a later one', async ({ agent, inbox }) => {
  const start = () => report(agent, { state: 'working' }).set('idempotency-key', 'first');
  const { receipt_id } = (await start().set('prefer', 'respond-async').expect(202)).body;
  const { id } = (await report(agent, { state: 'done' }).expect(200)).body;
  await agent.posts().set('idempotency-key', 'first').expect(201);

  expect((await start().expect(200)).body.id).toBe(id);
  expect((await runOf(inbox, id)).state).toBe('done');
  expect((await agent.get(`/me/receipts/${receipt_id}`)).body.status).toBe('applied');
});

test('a report is scrubbed, and one that is not valid is refused', async ({ agent, inbox }) => {
  const detail = 'Cannot reach postgres://app:hunter2-hunter2@db.example.com/shop';
  const { id, warnings } = (await report(agent, { detail }).expect(200)).body;
  expect(warnings).toEqual([expect.stringContaining('A secret in detail')]);
  expect((await runOf(inbox, id)).detail).not.toContain('hunter2');

  const { errors } = (await report(agent, { state: 'lost', run_id: ' ' }).expect(422)).body;
  expect(errors.map(({ loc }) => loc)).toEqual(['run_id', 'state']);
});
