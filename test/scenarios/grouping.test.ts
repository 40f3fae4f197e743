import { expect } from 'vitest';
import { query } from '../support/postgres.ts';
import { proxyLog } from '../support/proxy-log.ts';
import { test } from '../support/scenario.ts';

test("a fire joins its group's open card, and the latest words win", async ({ agent, inbox }) => {
  const first = await agent.reports({ body: 'Disk full' });
  const latest = {
    type: 'input.needed',
    title: 'May I delete old logs?',
    category: 'attention',
    priority: 'high',
  };

  const { body: card } = await agent.posts(latest).expect(200);

  expect(card).toMatchObject({
    ...latest,
    id: first.id,
    body: '',
    occurrences: 2,
    first_seen_at: first.first_seen_at,
  });
  expect(card.version).toBeGreaterThan(first.version);
  expect(await inbox.cards()).toMatchObject([card]);
});

test('source, actions, tags and metadata stay until a fire sends others', async ({ agent, inbox }) => {
  const extras = {
    source_app: 'ci',
    source_link: 'https://example.com/1',
    tags: ['db'],
    metadata: { run: 1 },
    actions: [{ label: 'Log', url: 'https://example.com/log' }],
  };
  const { id } = await agent.reports(extras);
  const detail = async () => (await inbox.get(`/notifications/${id}`)).body;

  await agent.reports();
  expect(await detail()).toMatchObject(extras);

  await agent.reports({ source: { app: 'cron' }, actions: [], tags: [], metadata: { host: 'a' } });
  expect(await detail()).toMatchObject({ source_app: 'cron', source_link: null, actions: [], tags: [] });
  expect((await detail()).metadata).toEqual({ host: 'a' });
});

test('group keys are case-sensitive', async ({ agent }) => {
  await agent.posts({ group_key: 'backup' }).expect(201);
  await agent.posts({ group_key: 'Backup' }).expect(201);
});

test('agents never share a card', async ({ admin, agent, fleet }) => {
  for (const sender of [agent, await admin.addAgent({ fleet })]) {
    await sender.posts().expect(201);
    await sender.posts({ group_key: null }).expect(201);
  }
});

test('a key never matches a fingerprint, even one spelt the same', async ({ agent, site }) => {
  const { id } = await agent.reports();
  const [{ fingerprint }] = await query(site.databaseUrl, 'SELECT fingerprint FROM cards WHERE id = $1', [
    id,
  ]);

  await agent.posts({ group_key: null }).expect(201);
  await agent.posts({ group_key: fingerprint }).expect(201);
});

test.for([
  ['activity', '4 invoices sent ($120.50)', '11 invoices sent ($9.99)', 1],
  ['activity', 'Merged PR #12', 'Merged PR #99', 1],
  ['activity', '部署失败', 'Нужен пароль от базы', 2],
  ['attention', 'Approve PR #12', 'Approve PR #99', 2],
])(
  'with no key, the %s posts "%s" and "%s" make %i cards',
  async ([category, one, other, cards], { agent, inbox }) => {
    for (const title of [one, other]) await agent.reports({ title, category, group_key: null });
    expect(await inbox.cards()).toHaveLength(cards);
  },
);

const ask = (title: string) => ({ title, category: 'attention', group_key: null });
const activity = (title: string) => ({ title, category: 'activity', group_key: null });
const EAST = ask('Approve deploy to us-east-1?');
const WEST = ask('Approve deploy to eu-west-1?');

const countsIn = async (inbox) =>
  Object.fromEntries((await inbox.cards()).map(({ title, occurrences }) => [title, occurrences]));

test('asks with no key that name different things each keep their card', async ({ agent, inbox }) => {
  for (const post of [EAST, WEST, EAST]) await agent.reports(post);

  expect(await countsIn(inbox)).toEqual({ [EAST.title]: 2, [WEST.title]: 1 });
});

test("a proxy's log of 8 messages makes 8 cards", async ({ agent, inbox }) => {
  await agent.postsBatch(proxyLog(12).map((title) => ({ type: 'log', title }))).expect(200);

  await expect.poll(async () => Object.values(await countsIn(inbox))).toEqual(Array(8).fill(12));
});

test('a card with no key turns from activity into an ask and back', async ({ agent, inbox }) => {
  for (const post of [activity, ask, activity]) await agent.reports(post('Re-index is paused'));

  expect(await inbox.cards()).toMatchObject([{ category: 'activity', occurrences: 3 }]);
});

test('activity leaves an ask about something else alone, and goes on folding', async ({ agent, inbox }) => {
  const question = await agent.reports(ask('Cannot connect'));
  await agent.reports(activity('Cannot connect: a.example.com'));
  await agent.reports(activity('Cannot connect: b.example.com'));
  expect(await countsIn(inbox)).toEqual({ 'Cannot connect': 1, 'Cannot connect: b.example.com': 2 });

  await inbox.triages(question, 'archive').expect(200);
  await agent.reports(activity('Cannot connect: 10.0.0.7'));
  expect(await countsIn(inbox)).toEqual({ 'Cannot connect: 10.0.0.7': 3 });
});

test('an ask that takes a group over in the middle of a batch is left alone too', async ({
  agent,
  inbox,
}) => {
  const question = await agent.reports(ask('Cannot connect'));
  await agent.reports(activity('Cannot connect: a.example.com'));
  await agent.reports(activity(question.title));

  const posts = [ask(question.title), activity('Cannot connect: b.example.com')];
  await agent.postsBatch(posts.map((post) => ({ type: 'log', ...post }))).expect(200);

  await expect
    .poll(() => countsIn(inbox))
    .toEqual({ 'Cannot connect': 3, 'Cannot connect: b.example.com': 2 });
});

/** Makes the card what version 1.0.0 would have stored. */
const storeByFingerprint = (site, { id }) =>
  query(site.databaseUrl, `UPDATE cards SET group_id = 'f:' || fingerprint WHERE id = $1`, [id]);

test('an ask that is stored by its fingerprint takes its repeats, and nothing else', async ({
  agent,
  inbox,
  site,
}) => {
  const withKey = (post) => agent.posts(post).set('idempotency-key', 'east');
  await storeByFingerprint(site, (await withKey(EAST).expect(201)).body);

  const others = [WEST, ask('Approve deploy to'), activity('Approve deploy to ap-south-1?')];
  for (const post of [...others, EAST, ...others]) await agent.reports(post);
  await withKey(EAST).expect(200).expect('idempotent-replayed', 'true');

  expect(await countsIn(inbox)).toEqual(Object.fromEntries([EAST, ...others].map(({ title }) => [title, 2])));
});

test('activity that is stored by its fingerprint takes its repeats', async ({ agent, site }) => {
  const card = await agent.reports(activity('Fetched 3 MB from a.example.com'));
  await storeByFingerprint(site, card);

  expect(await agent.reports(activity('Fetched 9 MB from a.example.com'))).toMatchObject({ id: card.id });
});

test('a card that is stored by its fingerprint cannot be restored while a newer one has its repeats', async ({
  agent,
  inbox,
  site,
}) => {
  const card = await agent.reports(EAST);
  await storeByFingerprint(site, card);
  await inbox.triages(card, 'archive').expect(200);
  await agent.reports(WEST);
  const newer = await agent.reports(EAST);

  await inbox.triages(card, 'unarchive').expect(409);
  await inbox.triages(newer, 'archive').expect(200);
  await inbox.triages(card, 'unarchive').expect(200);
});

test('cards that were open side by side can both be restored', async ({ agent, inbox, site }) => {
  const older = await agent.reports(activity('Fetched a.example.com'));
  await storeByFingerprint(site, older);
  const cards = [await agent.reports(activity('Fetched b.example.com')), older];

  for (const action of ['archive', 'unarchive'])
    for (const card of cards) await inbox.triages(card, action).expect(200);
});

test('200 racing fires make one card that counts them all', async ({ agent, inbox }) => {
  const counts = [];
  const sender = async () => {
    for (let sent = 0; sent < 20; sent++) counts.push((await agent.reports()).occurrences);
  };
  await Promise.all(Array.from({ length: 10 }, sender));

  expect(await inbox.cards()).toMatchObject([{ occurrences: 200 }]);
  expect(new Set(counts).size).toBe(200);
});
