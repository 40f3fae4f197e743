import { type Message, newMessageId, SentPost } from '@agent-center/contracts';
import { openDatabase } from '@agent-center/store';
import { expect } from 'vitest';
import { applyMessages } from '../../services/worker/src/apply/apply-messages.ts';
import type { Agent, Reader } from '../support/actors.ts';
import { eventually } from '../support/eventually.ts';
import { test } from '../support/scenario.ts';

const NOW = Date.now();
const hoursAgo = (hours: number): string => new Date(NOW - hours * 3_600_000).toISOString();
const PERIOD = { since: hoursAgo(72), until: hoursAgo(12) };
const ASK = { category: 'attention', type: 'input.needed' };

type Past = [hoursAgo: number, group_key: string, post?: object];

/** Ingest dates a post with the present, so these go to the worker's own code. With no post, it is a resolve. */
async function happened({ site, record }: Agent, events: Past[]): Promise<void> {
  const messages = events
    .toSorted(([a], [b]) => b - a)
    .map(([hours, group_key, post]): Message => {
      const envelope = { id: newMessageId(NOW), agent_id: record.id, at: hoursAgo(hours) };
      return post
        ? { kind: 'fire', ...envelope, post: SentPost.parse({ type: 'job.done', group_key, ...post }) }
        : { kind: 'resolve', ...envelope, group_key };
    });
  const db = openDatabase(site.databaseUrl, 1);
  await applyMessages(db, messages).finally(() => db.$disconnect());
}

const VIEWS = {
  '/': { category: 'attention' },
  '/snoozed': { snoozed: true },
  '/archived': { archived: true },
};

/** The titles in the list that a count links to, which must be as many as it says. */
async function titlesBehind(reader: Reader, { count, path }): Promise<string[]> {
  const { pathname, searchParams } = new URL(path, 'http://dashboard');
  const cards = await reader.cards({ ...VIEWS[pathname], ...Object.fromEntries(searchParams) });
  expect(cards).toHaveLength(count);
  return cards.map(({ title }) => title).sort();
}

const digestFor = async (reader: Reader, query: object = PERIOD) =>
  (await reader.get('/digest', query).expect(200)).body;
const titlesOf = (items: { title: string }[]): string[] => items.map(({ title }) => title);

test('each count is the length of the list that it links to, and no other fleet is in it', async ({
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const [colleague, stranger] = [
    await admin.addAgent({ fleet }),
    await admin.addAgent({ fleet: `${fleet}-b` }),
  ];
  const blocked = { ...ASK, title: 'The registry refuses me', blocked_on: `registry of ${fleet}` };
  await happened(agent, [
    [100, 'old', { ...ASK, title: 'Old' }],
    [40, 'old', { ...ASK, title: 'Old' }],
    [100, 'answered', { ...ASK, title: 'Answered' }],
    [50, 'answered'],
    [72, 'quick', { ...ASK, title: 'Quick' }],
    [47, 'quick'],
    [30, 'nagging', { ...ASK, title: 'Nagging', priority: 'urgent' }],
    [1, 'nagging', { ...ASK, title: 'Nagging', priority: 'urgent' }],
    [12, 'push', blocked],
    [90, 'before', { title: 'Before' }],
    [60, 'sync', { title: 'Sync' }],
    [2, 'sync', { title: 'Sync' }],
    [2, 'after', { title: 'After' }],
  ]);
  await happened(colleague, [[5, 'pull', blocked]]);
  await happened(stranger, [
    [30, 'pull', blocked],
    [30, 'x', { title: 'Theirs' }],
  ]);

  const digest = await digestFor(inbox);

  const { waiting, came, settled, blockers } = digest;
  expect(await titlesBehind(inbox, waiting.asks)).toHaveLength(4);
  expect(await titlesBehind(inbox, waiting.snoozed)).toEqual([]);
  expect(await titlesBehind(inbox, came.asks)).toEqual(['Nagging', 'Quick']);
  expect(await titlesBehind(inbox, came.waiting)).toEqual(['Nagging']);
  expect(await titlesBehind(inbox, came.activity)).toEqual(['Sync']);
  expect(await titlesBehind(inbox, settled.asks)).toEqual(['Answered', 'Quick']);
  expect([waiting.items, settled.items].map(titlesOf)).toEqual([
    ['Nagging', 'Old'],
    ['Quick', 'Answered'],
  ]);
  expect(blockers).toMatchObject({ count: 1, items: [{ agents: 2 }] });
  expect(JSON.stringify(digest)).not.toContain(stranger.record.name);
  expect(await titlesBehind(admin, (await digestFor(admin, { ...PERIOD, fleet })).came.activity)).toEqual([
    'Sync',
  ]);
  expect(await digestFor(inbox, { ...PERIOD, fleet: stranger.record.fleet })).toMatchObject({
    waiting: { asks: { count: 0 } },
    came: { activity: { count: 0 } },
    new: [],
  });
});

test('a blocker that cleared in the period is told, and asks that never waited together are not', async ({
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const [colleague, stranger] = [
    await admin.addAgent({ fleet }),
    await admin.addAgent({ fleet: `${fleet}-b` }),
  ];
  const blocked = (name: string, from: number, to?: number): Past[] => [
    [from, name, { ...ASK, title: 'I cannot go on', blocked_on: `${name} of ${fleet}` }],
    ...(to ? [[to, name] as Past] : []),
  ];
  await happened(agent, [
    ...blocked('registry', 60, 40),
    ...blocked('queue', 60, 55),
    ...blocked('vault', 60, 40),
    ...blocked('proxy', 60, 40),
  ]);
  await happened(colleague, [
    ...blocked('registry', 50, 30),
    ...blocked('queue', 50, 45),
    ...blocked('proxy', 50),
  ]);
  await happened(stranger, [...blocked('registry', 65, 20), ...blocked('vault', 50, 30)]);

  expect((await digestFor(inbox)).blockers).toMatchObject({
    count: 0,
    items: [{ title: `registry of ${fleet}`, agents: 2, at: hoursAgo(60), cleared_at: hoursAgo(30) }],
  });
});

test('a nightly job is neither new nor loud, and a first failure and two floods are', async ({
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const flooder = await admin.addAgent({ fleet });
  const times = (count: number, event: (index: number) => Past): Past[] =>
    Array.from({ length: count }, (_, index) => event(index));
  const nights = [20, 44, 68, 92, 116, 140].flatMap((hours): Past[] => [
    [hours, `backup-${hours}`, { title: `Backup ${hours} finished` }],
    ...times(25, () => [hours, 'reindex', { type: 'index.done', title: 'Reindexed a shard' }]),
    [hours - 0.1, 'reindex'],
  ]);
  await happened(agent, [
    ...nights,
    [30, 'disk', { type: 'disk.full', title: 'The disk is full' }],
    // The first and the last of these are just outside the period.
    ...[130, 72.001, 12].map((hours): Past => [hours, 'retry', { title: 'Retrying' }]),
    ...times(30, () => [20, 'retry', { title: 'Retrying' }]),
  ]);
  await happened(flooder, [
    [130, 'page-0', { title: 'Crawled page 0' }],
    ...times(24, (n) => [20, `page-${n + 1}`, { title: `Crawled page ${n}` }]),
  ]);

  const digest = await eventually(async () => {
    const read = await digestFor(inbox);
    expect(read.loud).toMatchObject([
      { title: 'Retrying', count: 30 },
      { agent_slug: flooder.record.slug, id: null, count: 24, usual: 1 },
    ]);
    return read;
  });

  expect(titlesOf(digest.new)).toEqual(['The disk is full']);
  expect(await titlesBehind(inbox, digest.loud[1])).toHaveLength(24);
});

test('it counts the runs that failed in the period', async ({ agent, inbox }) => {
  const report = (run_id: string, state: string) =>
    agent.ingest('/ingest/runs').send({ run_id, state, detail: 'Out of memory' }).expect(200);
  const { body: run } = await report('nightly', 'failed');
  await report('hourly', 'done');

  expect((await digestFor(inbox, {})).runs).toMatchObject({
    failed: { count: 1 },
    lost: { count: 0 },
    items: [{ title: 'nightly', detail: 'Out of memory', path: `/now?run=${run.id}` }],
  });
  expect((await digestFor(inbox)).runs.items).toEqual([]);
});

test('a period that holds no time is refused, and any other is told', async ({ inbox }) => {
  await inbox.get('/digest', { since: '1d', until: '2d' }).expect(422);
  await inbox.get('/digest', { since: '2999-01' }).expect(422);

  expect(await digestFor(inbox, { since: '0001-01-01', until: '9998-12' })).toMatchObject({
    new: [],
    loud: null,
  });
});
