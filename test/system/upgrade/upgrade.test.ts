import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createDatabase, type Postgres, startPostgres } from '../../support/postgres.ts';
import { lacks } from '../../support/programs.ts';
import { startRedis } from '../../support/redis.ts';
import { type Env, ROOT } from '../../support/server.ts';
import { unintended } from './corrections.ts';
import { differences, type Exchange, repeat, send } from './exchanges.ts';
import { breakingChanges } from './interface/breaking-changes.ts';
import { readInterface } from './interface/read.ts';
import { migrationChecksums } from './migration-checksums.ts';
import { restoreDatabase, restoreQueue } from './postgres-dump.ts';
import { loadRecording, recordedReleases } from './recording.ts';
import { restoreRedis } from './redis-dump.ts';
import { serve } from './server.ts';
import { startStubServer, type StubRequest } from './stub-server.ts';

const ADVICE = 'Keep what the release did. If it was wrong, add these lines to upgrade/corrections.ts';

let postgres: Postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.destroy());

const parsed = (pings: StubRequest[]): object[] =>
  pings.map(({ path, body }) => ({ path, body: JSON.parse(body) }));

/** A new database with what a release stored, and the steps of an upgrade from it. */
async function restore(release: string) {
  const receiver = await startStubServer();
  onTestFinished(receiver.close);
  const recording = loadRecording(release, receiver.host);
  const { migrations, settings, credentials, queueAppliedAt, queuedPings } = recording.manifest;
  const databaseUrl = await createDatabase(postgres.url);
  await restoreDatabase(databaseUrl, ROOT, Object.keys(migrations), recording.database);

  /** Starts today's build with its clock at `time`, and returns its address. */
  async function upgrade(time: string, more: Env = {}): Promise<string> {
    const server = await serve(ROOT, { ...settings, DATABASE_URL: databaseUrl, ...more }, time);
    onTestFinished(async () => void (await server.stop()));
    return server.url;
  }

  async function expectSameAnswers(url: string, exchanges: Exchange[]): Promise<void> {
    const found: string[] = [];
    for (const exchange of exchanges) {
      const attempt = async (): Promise<string[]> =>
        unintended(release, await repeat(url, credentials, exchange));
      if (exchange.awaited) await expect.poll(attempt, { message: ADVICE }).toEqual([]);
      else found.push(...(await attempt()));
    }
    expect(found, ADVICE).toEqual([]);
  }

  async function expectQueueToApply(more: Env = {}): Promise<void> {
    await expectSameAnswers(await upgrade(queueAppliedAt, more), recording.afterQueue);
    const found = differences(parsed(queuedPings), parsed(receiver.requests), 'the queued pings');
    expect(unintended(release, found), ADVICE).toEqual([]);
  }

  return { ...recording, databaseUrl, upgrade, expectSameAnswers, expectQueueToApply };
}

/** A recorded ask escalates, until a recorded viewer hands it to someone whose session the release stored. */
async function expectAskToChangeHands(url: string, credentials): Promise<void> {
  const asViewer = async (request: string, body?: object) =>
    (await send(url, credentials, { as: 'payments-viewer', request, body })).answer;
  const [ask] = (await asViewer('GET /api/v1/notifications?owner=none')).items;
  const card = `/api/v1/notifications/${ask.id}`;
  const { name } = (await send(url, credentials, { as: 'on-call', request: 'GET /api/v1/me' })).answer;

  const escalation = {
    match: { fleet: ask.fleet },
    steps: [
      { after: 0, person: name },
      { after: '1h', person: name },
    ],
  };
  await send(url, credentials, { as: 'admin', request: 'POST /api/v1/escalations', body: escalation });
  await expect.poll(() => asViewer(`GET ${card}`)).toMatchObject({ escalation: { step: 2, to: name } });

  expect(await asViewer(`POST ${card}/take`)).toMatchObject({ escalation: null });
  await asViewer(`POST ${card}/notes`, { text: 'Over to you' });
  expect(await asViewer(`POST ${card}/assign`, { to: name })).toMatchObject({ owner: name, notes: 1 });
  const kinds = (await asViewer(`GET ${card}/timeline`)).items.map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining(['fired', 'escalated', 'taken', 'note', 'assigned']));
}

/** A recorded viewer that is made a fleet admin sees the entries that the release wrote about its fleet. */
async function expectAuditLogByFleet(url: string, credentials): Promise<void> {
  const request = 'PATCH /api/v1/viewers/payments-viewer';
  await send(url, credentials, { as: 'admin', request, body: { role: 'fleet_admin' } });
  const { answer } = await send(url, credentials, { as: 'payments-viewer', request: 'GET /api/v1/audit' });
  const entries = answer.items.map(({ action, target }) => `${action} ${target}`);
  expect(entries).toEqual(
    expect.arrayContaining(['agent.rotate reviewer', 'viewer.add payments-viewer', 'rule.add Known noise']),
  );
  expect(entries.join()).not.toMatch(/monitor|wallboard|revoked-viewer|import|tagged later/);
}

/** The digest of the last day counts the cards that the release itself showed. */
async function expectDigestOfRecordedCards(url: string, { credentials, readAt }, reads: Exchange[]) {
  const cards = reads
    .filter(({ as, request }) => as === 'admin' && /notifications\/\d+$/.test(request))
    .map(({ answer }) => answer);
  const since = new Date(Date.parse(readAt) - 86_400_000).toISOString();
  const countOf = (category: string, test) => ({
    count: cards.filter((card) => card.category === category && test(card)).length,
  });

  const { answer } = await send(url, credentials, {
    as: 'admin',
    request: `GET /api/v1/digest?since=${since}`,
  });

  expect(answer.waiting.asks.count).toBeGreaterThan(0);
  expect(answer).toMatchObject({
    waiting: { asks: countOf('attention', (ask) => !ask.archived_at && !ask.snoozed_until) },
    came: {
      asks: countOf('attention', (ask) => ask.waiting_since >= since),
      activity: countOf('activity', (card) => card.last_seen_at >= since),
    },
    settled: { asks: countOf('attention', (ask) => ask.archived_at >= since) },
  });
}

/** A recorded card is in no run, until its agent posts to it from one. */
async function expectCardToJoinRun(url: string, credentials): Promise<void> {
  const call = async (as: string, request: string, body?: object) =>
    (await send(url, credentials, { as, request, body })).answer;
  expect(await call('admin', 'GET /api/v1/runs')).toEqual({ items: [], next_cursor: null });
  const { items } = await call('builder', 'GET /api/v1/me/notifications');
  const { id, group_key, run } = items.find((card) => card.group_key);
  expect(run).toBeNull();

  const post = { type: 'input.needed', title: 'Go on?', category: 'attention', group_key, run_id: 'first' };
  const card = await call('builder', 'POST /api/v1/notifications', post);
  await call('builder', 'POST /api/v1/ingest/runs', { run_id: 'first', name: 'After the upgrade' });

  expect(await call('admin', `GET /api/v1/runs/${card.run}`)).toMatchObject({
    name: 'After the upgrade',
    state: 'waiting',
    steps: [{ card_id: id, title: 'Go on?' }],
  });
  const { history } = await call('admin', `GET /api/v1/notifications/${id}`);
  expect(history.slice(-2).map((occurrence) => occurrence.run)).toEqual([null, card.run]);
}

/** A recorded ask follows its agent to a declared fleet, and is then erased and deleted. */
async function expectAskToMoveAndBeErased(url: string, credentials): Promise<void> {
  const asAdmin = async (request: string, body?: object) =>
    (await send(url, credentials, { as: 'admin', request, body })).answer;
  const { items } = await asAdmin('GET /api/v1/notifications?category=attention');
  const { id, title, agent_slug, occurrences } = items.find((ask) => ask.title.length >= 8);
  const card = `/api/v1/notifications/${id}`;

  await asAdmin('PUT /api/v1/fleets/moved', { retention_days: 400 });
  await asAdmin(`PATCH /api/v1/agents/${agent_slug}`, { fleet: 'moved' });
  await expect.poll(() => asAdmin(`GET ${card}`)).toMatchObject({ fleet: 'moved', title, occurrences });

  const erasure = await asAdmin('POST /api/v1/erase', { text: title });
  await expect
    .poll(() => asAdmin(`GET /api/v1/erasures/${erasure.id}`))
    .toMatchObject({ status: 'finished' });
  const erased = await asAdmin(`GET ${card}`);
  expect(erased).toMatchObject({ title: '[erased]', occurrences });
  expect(JSON.stringify(erased)).not.toContain(title);

  await asAdmin(`DELETE ${card}`);
  expect(await asAdmin(`GET ${card}`)).toMatchObject({ status: 404 });
}

describe.for(recordedReleases())('an upgrade from release %s', (release) => {
  const recorded = loadRecording(release, '');

  test('leaves its migrations as they were, byte for byte', () => {
    expect(migrationChecksums(ROOT)).toMatchObject(recorded.manifest.migrations);
  });

  test('keeps its routes, tools, SDK, commands, settings, metrics and chart values', async () => {
    const today = await readInterface(ROOT, await createDatabase(postgres.url), recorded.interface);

    expect(unintended(release, breakingChanges(recorded.interface, today))).toEqual([]);
  });

  test('reads every record whole with the stored tokens, and folds new posts into the open cards', async () => {
    const { manifest, reads, writes, upgrade, expectSameAnswers } = await restore(release);

    const url = await upgrade(manifest.readAt);

    await expectSameAnswers(url, reads);
    await expectDigestOfRecordedCards(url, manifest, reads);
    await expectSameAnswers(url, writes);
    await expectAskToChangeHands(url, manifest.credentials);
    await expectAuditLogByFleet(url, manifest.credentials);
    await expectCardToJoinRun(url, manifest.credentials);
    await expectAskToMoveAndBeErased(url, manifest.credentials);
  });

  test('applies the jobs that it queued in Postgres, once and in order', async () => {
    const { manifest, databaseUrl, postgresQueue, expectQueueToApply } = await restore(release);
    await restoreQueue(databaseUrl, manifest.queueSchemaVersion, postgresQueue);

    await expectQueueToApply();
  });

  test.skipIf(lacks('redis-server'))(
    'applies the jobs that it queued in Redis, once and in order',
    async () => {
      const redis = await startRedis();
      onTestFinished(redis.destroy);
      const { redisQueue, expectQueueToApply } = await restore(release);
      await restoreRedis(redis, redisQueue);

      await expectQueueToApply({ REDIS_URL: redis.url });
    },
  );
});
