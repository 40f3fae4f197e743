import { Client } from '@agent-center/client';
import { describe, expect, vi } from 'vitest';
import { POST } from '../support/actors.ts';
import { ownServer } from '../support/own-server.ts';
import { reservePort } from '../support/ports.ts';
import { BIN } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { pipeInto, startCommand } from '../support/terminal.ts';

const own = ownServer();
const test = teamOn(own).extend({
  feed: ({ agent }, use) => use(new Client({ url: own.server.url, token: agent.record.token })),
  runs: ({ inbox }, use) => use(async () => (await inbox.get('/runs')).body.items),
  postsOf: ({ inbox }, use) =>
    use(async ({ id }) =>
      (await inbox.get(`/runs/${id}`)).body.steps.flatMap(({ kind, title }) =>
        kind === 'post' ? title : [],
      ),
    ),
});
const TRACEBACK = `Traceback (most recent call last):\n${'  File "job.py", line 7\n'.repeat(250)}KeyError: 'ledger'`;

describe('the SDK', () => {
  test('a run works, waits on its ask, and is done', async ({ feed, runs, postsOf }) => {
    const result = await feed.run('nightly', async (run) => {
      await expect.poll(runs).toMatchObject([{ name: 'nightly', state: 'working', run_id: run.run_id }]);
      await run.ask({ title: 'Which ledger?', group_key: 'ledger' });
      expect(await runs()).toMatchObject([{ state: 'waiting' }]);
      await feed.resolve('ledger');
      await run.report({ detail: 'Settling', input_tokens: 12 });
      expect(await runs()).toMatchObject([{ state: 'working', detail: 'Settling' }]);
      return 7;
    });

    const [run] = await runs();
    expect([result, run]).toMatchObject([7, { state: 'done', detail: null, input_tokens: 12 }]);
    expect(await postsOf(run)).toEqual(['Which ledger?']);
  });

  test('an error fails the run and raises a card, which the next success resolves', async ({
    feed,
    runs,
    inbox,
  }) => {
    const error = new RangeError(TRACEBACK, { cause: new Error('The disk is full') });
    await expect(feed.run('nightly', () => Promise.reject(error))).rejects.toBe(error);

    const [run] = await runs();
    expect(run).toMatchObject({ state: 'failed', detail: 'RangeError: Traceback (most recent call last):' });
    expect(await inbox.cards()).toMatchObject([
      {
        type: 'run.failed',
        run: run.id,
        body: expect.stringMatching(/\[…][^]*Caused by: Error: The disk is full/),
      },
    ]);
    await feed.run('nightly', () => undefined);
    expect(await inbox.cards()).toEqual([]);
  });

  test('a run ends although one of its reports was refused', async ({ feed, runs }) => {
    await feed.run('nightly', (run) => expect(run.report({ link: 'nowhere' })).rejects.toThrow('link'));
    expect(await runs()).toMatchObject([{ name: 'nightly', state: 'done' }]);
  });

  test('reports have a rate limit of their own, and leave room for an ask', async ({ agent, fleet }) => {
    const hasty = new Client({ url: own.server.url, token: agent.record.token, retryForMs: 0 });
    await own.admin.put(`/fleets/${fleet}`, { rate_limit_per_minute: 1 }).expect(200);
    await expect.poll(() => hasty.reportRun({ run_id: 'busy' }).catch(({ status }) => status)).toBe(429);

    expect(await hasty.post({ ...POST, category: 'attention' })).toMatchObject({ status: 'created' });
  });

  test("under wrap, posts that name no run join the job's", async ({ env, feed, inbox }) => {
    for (const [name, value] of Object.entries({ ...env, AGENT_CENTER_RUN_ID: 'job' }))
      vi.stubEnv(name, value);
    await new Client().post({ ...POST, group_key: 'one' });
    await new Client().postBatch([
      { ...POST, group_key: 'many' },
      { ...POST, group_key: 'own', run_id: 'own' },
    ]);
    await feed.post({ ...POST, group_key: 'given an address' });

    const cards = await inbox.cards();
    expect(Object.fromEntries(cards.map(({ group_key, run_id }) => [group_key, run_id]))).toEqual({
      one: 'job',
      many: 'job',
      own: 'own',
      'given an address': null,
    });
  });

  test('with the server away, the work still gives its result', async () => {
    const away = new Client({ url: `http://127.0.0.1:${await reservePort()}`, token: 'an_x', retryForMs: 0 });
    const onUnreported = vi.fn();

    expect(await away.run('nightly', () => 7, { onUnreported })).toBe(7);
    expect(onUnreported).toHaveBeenCalledOnce();
  });
});

describe('the command', () => {
  test('notify cuts a traceback as the SDK does, from a flag or a pipe', async ({ env, feed, inbox }) => {
    await Promise.all([
      feed.post({ ...POST, body: TRACEBACK }),
      pipeInto(['notify', 'Long '.repeat(100), '--body', TRACEBACK], env),
      pipeInto(['notify', 'Piped', '--body', '-'], env, TRACEBACK),
    ]);

    const bodies = (await inbox.cards()).map(({ body }) => body);
    expect(bodies).toEqual([
      bodies[0],
      bodies[0],
      expect.stringMatching(/^Traceback[^]*\[…][^]*KeyError: 'ledger'$/),
    ]);
  });

  test('a wrapped job whose card is refused still has a failed run', async ({ env, runs }) => {
    const { stderr } = await pipeInto(['wrap', 'n'.repeat(201), '--', 'false'], env);
    expect(stderr).toContain('group_key');
    expect(await runs()).toMatchObject([{ state: 'failed' }]);
  });

  test('a wrapped job is a run, and what it posts and reports belongs to that', async ({
    env,
    runs,
    postsOf,
  }) => {
    const script = '"$@" notify Dumped; "$@" report --link https://ci.example.com/1; read line; exit 3';
    const job = startCommand(['wrap', 'backup', '--', 'sh', '-c', script, 'sh', process.execPath, BIN], env);
    await expect
      .poll(runs)
      .toMatchObject([{ name: 'backup', state: 'working', link: 'https://ci.example.com/1' }]);
    job.child.stdin.end('\n');

    await expect.poll(runs).toMatchObject([{ state: 'failed', detail: 'exit code 3' }]);
    expect(await postsOf((await runs())[0])).toEqual(['Dumped', 'backup failed: exit code 3']);
  });
});
