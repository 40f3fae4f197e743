import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Card } from '@agent-center/contracts';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ERASED_TABLES } from '../../packages/store/src/erasing/columns.ts';
import { insertBlock } from '../../packages/store/src/feed/blocks/write-blocks.ts';
import { assertFacetsMatchRecount } from '../faults/storm/facets.ts';
import { Admin } from '../support/actors.ts';
import { addMember } from '../support/awareness.ts';
import { ask, blockersOf } from '../support/blockers.ts';
import { type Cluster, PASSWORD, startCluster, TO_LOOPBACK } from '../support/deployments.ts';
import { erase, holdAgent, newPassword } from '../support/erasing.ts';
import { startPagerDuty } from '../support/pagerduty.ts';
import { query } from '../support/postgres.ts';
import { lacks, postgresProgram } from '../support/programs.ts';
import { reported, runDetail } from '../support/read-runs.ts';
import { deviceOf, startReceiver } from '../support/receiver.ts';
import { pipeInto } from '../support/terminal.ts';
import { dumpKey } from './upgrade/redis-dump.ts';

let cluster: Cluster, admin: Admin;

const sql = (text: string, values?: unknown[]) => query(cluster.site.databaseUrl, text, values);
const command = (args: string[], input?: string) =>
  pipeInto(args, { AGENT_CENTER_URL: cluster.site.apis[0], ADMIN_PASSWORD: PASSWORD }, input);

/** The tables of a real dump, the keys of Redis and the logs in which any of the texts is, in any case. */
async function placesOf(...texts: string[]): Promise<string[]> {
  const dump = await promisify(execFile)(postgresProgram('pg_dump'), [cluster.site.databaseUrl]);
  const places = dump.stdout.split(/^COPY public\./m).map((part) => [part.split(' ', 1)[0], part]);
  for (const key of (await cluster.redis.call('KEYS', '*')) as string[])
    places.push([key.replace(/:\d+$/, ''), JSON.stringify([key, await dumpKey(cluster.redis, key)])]);
  for (const { output } of cluster.servers) places.push(['a log', output]);
  const holds = (content: string) => texts.some((text) => content.toLowerCase().includes(text.toLowerCase()));
  return [...new Set(places.filter(([, content]) => holds(content)).map(([name]) => name))].sort();
}

function postWith(text: string, fields: object = {}) {
  return ask(`May I use ${text}?`, {
    type: `login.${text}`,
    body: `It is ${text.toUpperCase()}.`,
    group_key: `db/${text}`,
    blocked_on: `the password ${text}`,
    source: { app: text, link: `https://ci.example/?p=${text}` },
    actions: [{ label: text, url: `https://ci.example/${text}` }],
    tags: [text],
    run_id: `job/${text}`,
    metadata: { [text]: { deep: [text] } },
    ...fields,
  });
}

function reportWith(text: string, state: string): object {
  const links = { link: `https://ci.example/${text}`, terminal_link: `vscode://file/${text}` };
  return {
    run_id: `job/${text}`,
    state,
    name: text,
    detail: text,
    folder: text,
    branch: text,
    terminal: text,
    ...links,
  };
}

function signalsWith(text: string): object[] {
  const fields = { kind: text, message: `Saw ${text}`, payload: { [text]: text } };
  return [
    { ...fields, type: 'event', source: text, trigger: text },
    { ...fields, type: 'event' },
    { ...fields, type: 'state' },
    { ...fields, type: 'task' },
    { type: 'learning', text: `Do not print ${text}`, scope: `kind:${text}` },
  ];
}

/** These rows exist only for moments, or only in a large feed, so they are written while no worker runs. */
async function plantPassingRows(
  text: string,
  destinationId: string,
  { id: cardId, fleet, type, tags }: Card,
): Promise<void> {
  const { text: statement, values } = insertBlock(0, Number.MAX_SAFE_INTEGER);
  await sql(statement, values);
  const [{ id }] = await sql('SELECT gen_random_uuid() AS id');
  const draft = { ping_id: id, until: new Date(), asks: 1, others: 0, topics: 1 };
  await sql('INSERT INTO summary_drafts VALUES ($1, $2)', [
    destinationId,
    { ...draft, most_urgent: [{ cards: [{ id: cardId, fleet, type, tags }], count: 1 }] },
  ]);
  await sql(
    'INSERT INTO addressed_pings (destination_id, card_ids, reason, created_at) VALUES ($1, $2, $3, now())',
    [destinationId, [cardId], { kind: 'escalation', id, name: text, step: 1, steps: 1 }],
  );
}

describe.skipIf(lacks('postgres', 'redis-server'))('erasing in a cluster', () => {
  beforeAll(async () => {
    cluster = await startCluster({
      replicas: 1,
      gateway: false,
      settings: { ...TO_LOOPBACK, LOG_LEVEL: 'debug' },
    });
    admin = await Admin.signIn(cluster.site);
  });
  afterAll(() => cluster?.destroy());

  test('after an erasure, neither a dump nor Redis holds the text or a hash of it', async () => {
    // With no digit, it has a part in every hash of the words around it.
    const text = 'Correct-Horse-Staple';
    const [agent, peer] = await Promise.all([
      addMember(admin, 'shop', { listen: ['*', 'feed.default'], emit: ['*'] }),
      admin.addAgent(),
    ]);
    const [receiver, device, pager] = [
      await startReceiver(),
      await deviceOf(admin, { min_priority: 'min' }),
      await startPagerDuty(),
    ];
    const { url, routing_key } = pager;
    const add = async (fields: object) => (await admin.post('/destinations', fields).expect(201)).body;
    const slack = await add({ kind: 'slack', name: 'Chat', url: receiver.url, match: {} });
    await add({ kind: 'pagerduty', name: 'On call', url, routing_key, match: {} });
    const rule = { name: `Raise ${text}`, match: { tag: text }, action: 'set_priority', priority: 'high' };
    const { body: added } = await admin.post('/rules', rule).expect(201);

    const { body: first } = await agent.posts(postWith(text)).set('idempotency-key', text).expect(201);
    await reported(agent, reportWith(text, 'working'));
    await peer.reports(postWith(text, { group_key: undefined }));
    await peer.reports({ title: `Cut short: ${text.slice(0, 13)}…`, body: `…${text.slice(8)}` });
    await admin.delete(`/rules/${added.id}`).expect(204);
    const [blocker] = await blockersOf(admin);
    for (const path of [`/notifications/${first.id}`, `/blockers/${blocker.id}`])
      await admin.post(`${path}/notes`, { text: `Rotate ${text}` }).expect(201);
    const event = { specversion: '1.0', id: text, source: text, type: 'backup.failed', time: new Date() };
    await agent
      .ingest('/ingest/webhooks/cloudevents')
      .type('application/cloudevents+json')
      .send(JSON.stringify(event))
      .expect(200);
    const [, , , task] = await agent.emitsAll(signalsWith(text));
    await agent.sends({ message: 'Once' }).set('idempotency-key', text).expect(201);
    await admin.post(`/tasks/${task}/block`, { note: text }).expect(200);
    await agent.listens({ channels: 'feed.default' });
    await sql("ALTER TABLE cards ADD CONSTRAINT refused CHECK (title <> 'Refused')");
    await agent.posts(postWith(text, { title: 'Refused' })).expect(202);
    await expect
      .poll(() => [receiver, device].map(({ requests }) => requests.length > 0))
      .toEqual([true, true]);
    await expect.poll(pager.statuses).toContain('triggered');

    await cluster.workers[0].stop();
    const cards = (await admin.cards({ q: `use ${text}` })).reverse();
    await plantPassingRows(text, slack.id, cards[0]);
    const queued = Promise.all([
      agent.posts(postWith(text)).set('idempotency-key', `${text} again`).expect(200),
      agent.emitsAll(signalsWith(text)),
    ]);
    await expect
      .poll(async () => (await admin.get('/queue')).body)
      .toMatchObject({ jobs: 1, signals: { jobs: 1 } });
    await agent
      .ingest('/ingest/runs')
      .set('prefer', 'respond-async')
      .send(reportWith(text, 'failed'))
      .expect(202);
    const hashes = [
      ...cards.flatMap(({ cause, fingerprint }) => [cause, fingerprint]),
      ...(await sql("SELECT key FROM signals WHERE message ~ $1 AND type IN ('event', 'learning')", [text])),
      ...(await sql("SELECT group_id AS key FROM cards WHERE group_id ~ '^f:'")),
    ].map((each) => each.key ?? each);
    const tables = [...Object.keys(ERASED_TABLES), 'card_texts', 'facet_counts'];
    expect(await placesOf(text)).toEqual([...tables, 'agent-center:posts', 'agent-center:signals'].sort());

    const { code, stdout, stderr } = await command(['erase', '--json'], `${text}\n`);

    expect(code, stderr).toBe(0);
    const { found, destinations } = JSON.parse(stdout);
    expect(found).toMatchObject({ cards: 4, occurrences: 4, notes: 2, runs: 2, set_aside: 1, queued: 3 });
    expect(destinations.map(({ kind }) => kind).sort()).toEqual(['pagerduty', 'push', 'slack']);
    expect(await placesOf(...text.split('-'), ...hashes)).toEqual([]);

    await cluster.workers[0].start();
    const [{ body: folded }] = await queued;
    expect(folded).toMatchObject({ id: first.id, occurrences: 2, title: 'May I use [erased]?' });
    await expect
      .poll(() => runDetail(admin, first.run))
      .toMatchObject({ state: 'failed', detail: '[erased]', terminal_link: 'vscode://file/erased' });
    await assertFacetsMatchRecount(admin);
    expect(await placesOf(...text.split('-'), ...hashes)).toEqual([]);
  });

  test("with no worker, queued messages keep to their own cards, and a fleet's erasure waits for a move", async () => {
    const [first, second, agent] = [newPassword(), newPassword(), await admin.addAgent({ fleet: 'users' })];
    const other = await agent.reports(ask('First', { group_key: `user/${first}` }));
    await agent.reports(ask('Second', { group_key: `user/${second}` }));
    await erase(admin, first);
    await cluster.workers[0].stop();
    const resolved = agent.resolves(`user/${second}`).then();
    await expect.poll(async () => (await admin.get('/queue')).body.jobs).toBe(1);

    expect(await erase(admin, second)).toMatchObject({ status: 'finished', found: { queued: 1 } });

    await sql("UPDATE cards SET fleet = 'earlier' WHERE id = $1", [other.id]);
    await sql("INSERT INTO agent_changes VALUES ($1, 'admin', false, null, 'infinity')", [agent.record.id]);
    await admin.post('/erase', { text: second, fleet: 'users' }).expect(409);
    await sql("UPDATE cards SET fleet = 'users' WHERE id = $1", [other.id]);
    await sql('DELETE FROM agent_changes');

    await cluster.workers[0].start();
    await resolved;
    await expect.poll(() => admin.cards({ fleet: 'users' })).toMatchObject([{ id: other.id }]);
  });

  test('the command previews without printing the text, names what it keeps, and deletes a card', async () => {
    const text = newPassword();
    const card = await (await admin.addAgent({ name: `Bot ${text}` })).reports({ title: `Tried ${text}` });

    const preview = await command(['erase', '--preview', text]);

    expect(preview.stdout).toMatch(/^The text is in 1 card.*Tried \[erased\]\n/s);
    expect(preview.stdout).not.toContain(text);
    expect(preview.stderr).toContain('agents (1)');
    expect(await command(['delete', card.id])).toMatchObject({
      code: 0,
      stdout: `Deleted card ${card.id}.\n`,
    });
  });

  test('an erasure whose server dies reads as interrupted, and a second one finishes it', async () => {
    const [text, agent] = [newPassword(), await admin.addAgent()];
    await agent.reports({ body: text });
    const held = await holdAgent(agent);
    const lost = admin.post('/erase', { text }).catch(() => undefined);
    await held.waitedFor();

    await cluster.apis[0].stop('SIGKILL');
    await Promise.all([lost, held.release(), cluster.apis[0].start()]);
    await sql("UPDATE erasures SET touched_at = touched_at - interval '1 minute'");

    expect((await command(['erase', '--list'])).stdout.split('\n')[1]).toContain('interrupted');
    expect((await admin.get('/audit')).body.items[0].action).toBe('erase.start');
    expect(await erase(admin, text)).toMatchObject({ status: 'finished', found: { cards: 1 } });
    expect(await placesOf(text)).toEqual([]);
  });
});
