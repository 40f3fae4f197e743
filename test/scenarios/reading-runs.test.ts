import { Client } from '@agent-center/client';
import { expect, onTestFinished } from 'vitest';
import { ask } from '../support/blockers.ts';
import { expectProblem } from '../support/problem.ts';
import { ageRun, copyRun, listedRunIds, listedRuns, reported, runDetail } from '../support/read-runs.ts';
import { test } from '../support/scenario.ts';
import { pipeInto } from '../support/terminal.ts';

test('runs are listed with those that wait first, under each filter and in pages of any size', async ({
  site,
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const other = await admin.addAgent({ fleet: `${fleet}-other` });
  const both = await admin.addViewer({ fleets: [fleet, other.record.fleet] });
  const card = await agent.reports(ask('Which ledger?', { run_id: 'asking' }));
  await reported(agent, { run_id: 'idle', state: 'waiting', branch: 'fix/Überweisung (50%)' });
  const old = await reported(agent, { run_id: 'old', state: 'done' });
  await reported(agent, { run_id: 'broken', state: 'failed' });
  await reported(other, { run_id: 'busy', state: 'working' });
  await reported(agent, { run_id: 'busy', state: 'working' });
  await ageRun(site.databaseUrl, old.id, 3);

  for (const [filter, expected] of [
    [{}, 'asking idle busy broken old'],
    [{ order: 'recent' }, 'busy broken idle asking old'],
    [{ order: 'oldest' }, 'old asking idle broken busy'],
    [{ current: true }, 'asking idle busy'],
    [{ current: false }, 'broken old'],
    [{ state: 'Failed, waiting,failed,' }, 'asking idle broken'],
    [{ state: 'done', current: true }, ''],
    [{ run_id: 'busy' }, 'busy'],
    [{ q: 'üBERWEISUNG (50%' }, 'idle'],
    [{ q: '.' }, ''],
    [{ since: '4d', until: '1d' }, 'old'],
    [{ since: '1d', current: false }, 'broken'],
    [{ agent: agent.record.name, state: 'working' }, 'busy'],
    [{ agent: other.record.slug }, ''],
    [{ fleet: other.record.fleet }, ''],
  ] as const)
    for (const limit of [1, 50])
      expect((await listedRunIds(inbox, { ...filter, limit })).join(' '), JSON.stringify(filter)).toBe(
        expected,
      );

  expect(await listedRunIds(both, { limit: 2 })).toEqual(['asking', 'idle', 'busy', 'busy', 'broken', 'old']);
  expect(await listedRuns(admin, { fleet, state: 'waiting' })).toMatchObject([
    { id: card.run, ask: { id: card.id, title: 'Which ledger?' }, open_asks: 1, ended_at: null },
    { ask: null, open_asks: 0 },
  ]);
  await both.get('/runs/counts').expect(200, { waiting: 2, working: 2, failed: 1, lost: 0 });
  await both
    .get('/runs/counts', { agent: other.record.slug })
    .expect(200, { waiting: 0, working: 1, failed: 0, lost: 0 });

  const { next_cursor: cursor } = (await inbox.get('/runs', { limit: 1 })).body;
  expectProblem(await inbox.get('/runs', { cursor, order: 'oldest' }), 400);
  for (const filter of [{ state: 'running' }, { since: '1d', until: '2d' }])
    expectProblem(await inbox.get('/runs', filter), 422);
});

test('a search that has looked at its share of runs goes on from its cursor', async ({
  site,
  admin,
  agent,
  fleet,
}) => {
  // Each of so many fleets has a share of 1,000.
  const fleets = [fleet, ...Array.from({ length: 30 }, (_, index) => `${fleet}-${index}`)];
  const reader = await admin.addViewer({ fleets });
  await copyRun(site.databaseUrl, (await reported(agent, { run_id: 'first', state: 'done' })).id, 1003);

  const { body } = await reader.get('/runs', { q: 'copy-1003' }).expect(200);

  expect(body).toEqual({ items: [], next_cursor: expect.any(String) });
  expect(await listedRunIds(reader, { q: 'copy-100' })).toEqual(
    [100, 1000, 1001, 1002, 1003].map((number) => `copy-${number}`),
  );
});

test("a run's steps keep their own words after a later run has taken the card, and once it is archived", async ({
  site,
  admin,
  agent,
  inbox,
}) => {
  const { id } = await reported(agent, { run_id: 'monday', state: 'working', detail: 'Starting' });
  const card = await agent.reports({ title: 'Slow disk', body: 'On Monday', run_id: 'monday' });
  const asked = await agent.reports(ask('Go on?', { group_key: 'go', run_id: 'monday' }));
  await agent.resolves('go');
  const later = await agent.reports({ title: 'Full disk', run_id: 'tuesday' });
  await agent.reports({ title: 'In no run' });
  await inbox.triages(card, 'archive').expect(200);

  const { steps, next_cursor } = await runDetail(inbox, id);

  expect(next_cursor).toBeNull();
  expect(steps).toMatchObject([
    { kind: 'state', state: 'working', detail: 'Starting' },
    { kind: 'post', card_id: card.id, card_state: 'archived', title: 'Slow disk', body: 'On Monday' },
    { kind: 'post', card_id: asked.id, category: 'attention' },
    { kind: 'ask_ended', card_id: asked.id, title: 'Go on?' },
  ]);
  const client = new Client({ url: site.apis[0], token: inbox.record.token });
  const backwards = [];
  for await (const step of client.runSteps(id, { order: 'newest', limit: 3 })) backwards.push(step);
  expect(backwards).toEqual(steps.toReversed());
  expect((await runDetail(inbox, id, { until: '1h' })).steps).toEqual([]);
  const { history } = (await inbox.get(`/notifications/${card.id}`)).body;
  expect(history.map(({ run }) => run)).toEqual([id, later.run, null]);

  await admin.delete(`/notifications/${card.id}`).expect(204);
  expect((await runDetail(inbox, id)).steps).toEqual(steps.toSpliced(1, 1));
  expect(expectProblem(await inbox.get('/runs/monday'), 404).detail).toContain('run_id');
});

test('a stream that asks is told of each change to its runs, and no other stream is', async ({
  site,
  agent,
  inbox,
}) => {
  const plain = await inbox.stream();
  const following = new AbortController();
  onTestFinished(() => (plain.close(), following.abort()));
  const client = new Client({ url: site.apis[0], token: inbox.record.token });
  const events = client.follow({ runs: true, signal: following.signal });
  async function nextCounts() {
    for (;;) {
      const { value } = await events.next();
      if (value && value.event === 'runs') return value.data;
    }
  }
  expect(await nextCounts()).toEqual({ waiting: 0, working: 0, failed: 0, lost: 0 });

  await reported(agent, { run_id: 'nightly', state: 'working' });
  expect(await nextCounts()).toMatchObject({ working: 1 });
  await reported(agent, { run_id: 'nightly', detail: 'This changes no count' });
  expect(await nextCounts()).toMatchObject({ working: 1 });

  expect(plain.events.map(({ event }) => event)).toEqual(['counts', 'states']);
});

test("the command lists runs and shows one, and an agent's text stays text", async ({
  site,
  agent,
  inbox,
}) => {
  const command = (...args: string[]) =>
    pipeInto(['runs', ...args], {
      AGENT_CENTER_URL: site.apis[0],
      AGENT_CENTER_VIEWER_TOKEN: inbox.record.token,
    });
  const { id } = await reported(agent, {
    run_id: '42',
    name: 'Two\nlines\u202e',
    state: 'working',
    input_tokens: 1200,
  });
  await agent.reports(ask('Go on?', { body: 'Either\r\nNow done', run_id: 42 }));

  const [listed, shown, earlier] = await Promise.all([
    command('--current', '--since', 'yesterday'),
    command('show', '42', '--agent', agent.record.slug, '--limit', '1'),
    command('show', id, '--since', '2d', '--until', '1d', '--json'),
  ]);

  expect(listed.stdout).toMatch(RegExp(`^ID +STATE.*\n${id} +waiting .* Two lines +Go on\\?\n$`));
  expect(shown.stdout).toMatch(
    /^Run +Two lines \n.*Tokens +1,200 in\n\n.{21}Asked: Go on\? .*\n {23}Either\n {23}Now done\n$/s,
  );
  expect(shown.stderr).toContain('Raise --limit');
  expect(JSON.parse(earlier.stdout)).toMatchObject({ id, steps: [] });
});
