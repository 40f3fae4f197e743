import { writeFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { describe, expect } from 'vitest';
// As it ships, which also shows that the bundle lacks nothing.
import { BatchError, Client, UnreachableError } from '../../dist/client.js';
import { POST } from '../support/actors.ts';
import { distinctPosts, titles } from '../support/cards.ts';
import { faultyProxy } from '../support/faulty-proxy.ts';
import { ownServer } from '../support/own-server.ts';
import { ROOT } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { jsonLines, startCommand, startProgram, testFolder } from '../support/terminal.ts';

const RATE = 1200;
const own = ownServer({ RATE_LIMIT_PER_MINUTE: String(RATE) });
const test = teamOn(own).extend({ proxy: async ({}, use) => use(await faultyProxy(own.server.url)) });

const clientOf = ({ record }, options = {}) =>
  new Client({ url: own.server.url, token: record.token, ...options });

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

describe('retries', () => {
  test('a post counts once through a lost reply, a 502 and a silence', async ({ agent, inbox, proxy }) => {
    proxy.losesNextReply();
    proxy.answersNext(502);
    const lost = await clientOf(agent, { url: proxy.url }).post(POST);
    proxy.ignoresNext();
    await clientOf(agent, { url: proxy.url, timeoutMs: 300, retryForMs: 90_000 }).post(POST);

    expect(lost).toMatchObject({ status: 'replayed', card: { occurrences: 1 } });
    expect(await inbox.cards()).toMatchObject([{ occurrences: 2 }]);
  });

  test('a refusal that will not pass is not retried, and a redirect is not followed', async ({
    agent,
    proxy,
  }) => {
    const client = clientOf(agent, { url: proxy.url });
    await expect(client.post({ ...POST, title: '' })).rejects.toMatchObject({ status: 422 });
    proxy.answersNext(301, { location: 'https://feed.example.com/api/v1/notifications' });
    await expect(client.post(POST)).rejects.toThrow(/redirects to https:\/\/feed.example.com/);
    proxy.answersNext(200, { 'content-type': 'text/plain' });
    await expect(client.post(POST)).rejects.toThrow(UnreachableError);
    expect(proxy.requests).toBe(3);
  });

  test('a detach is sent again, but no change to a whole blocker is', async ({ agent, inbox, proxy }) => {
    const card = await agent.reports({ category: 'attention' });
    const reader = clientOf(inbox, { url: proxy.url });
    for (const change of [
      () => reader.triageBlocker(card.id, { action: 'archive' }),
      () => reader.mergeBlockers([card.id, card.id]),
      () => reader.splitBlocker(card.id),
    ]) {
      proxy.answersNext(502);
      await expect(change()).rejects.toThrow(UnreachableError);
    }
    expect(proxy.requests).toBe(3);

    for (const method of ['detach', 'attach']) {
      proxy.losesNextReply();
      expect(await reader[method](card)).toMatchObject({ id: card.id });
    }
  });

  test('a signal ends them with its reason', async ({ agent, proxy }) => {
    proxy.answersNext(503, { 'retry-after': '60' });
    const stop = new AbortController();
    const posting = clientOf(agent, { url: proxy.url }).post(POST, { signal: stop.signal });
    await expect.poll(() => proxy.requests).toBe(1);
    stop.abort(new Error('Enough'));
    await expect(posting).rejects.toThrow('Enough');
  });

  test("a caller's key is the same alone and in a batch", async ({ agent }) => {
    const post = { ...POST, idempotency_key: 'запуск 1' };
    const { card } = await clientOf(agent).post(post);
    expect(await clientOf(agent).postBatch([post])).toMatchObject([{ status: 200, id: card.id }]);
    expect(await all(clientOf(agent).ownCards())).toMatchObject([{ occurrences: 1 }]);
  });
});

describe('batches', () => {
  test('any number go in order and count once, and a bad one fails alone', async ({
    agent,
    inbox,
    proxy,
  }) => {
    const posts = distinctPosts(620, (index) => ({ body: index < 300 ? 'x'.repeat(4000) : '' }));
    posts[3].title = '';
    posts[400].metadata = { log: 'x'.repeat(1_100_000) };
    proxy.losesNextReply();

    const results = await clientOf(agent, { url: proxy.url, retryForMs: 30_000 }).postBatch(posts);

    expect(results.flatMap(({ status }, index) => (status >= 400 ? [[index, status]] : []))).toEqual([
      [3, 422],
      [400, 413],
    ]);
    const cards = await all(clientOf(inbox).cards({ limit: 200 }));
    expect(titles(cards).reverse()).toEqual(titles(posts.filter((_, index) => results[index].id)));
    expect(new Set(cards.map(({ occurrences }) => occurrences))).toEqual(new Set([1]));
  });

  test('one that cannot wait out the rate hands back what is unsent', async ({ agent }) => {
    const posts = Array.from({ length: RATE + 2 }, (_, index) => ({ ...POST, title: `Try ${index}` }));

    const error = await clientOf(agent, { retryForMs: 0 })
      .postBatch(posts, { wait: false })
      .catch((thrown) => thrown);

    expect(error).toBeInstanceOf(BatchError);
    expect(error.cause.status).toBe(429);
    expect(error.results).toHaveLength(RATE);
    expect(error.unsent).toEqual(
      posts.slice(RATE).map((post) => ({ ...post, idempotency_key: expect.any(String) })),
    );
    const receipt = () => clientOf(agent).receipt(error.results.at(-1).receipt_id);
    await expect.poll(receipt).toMatchObject({ status: 'applied' });
  });
});

describe('following', () => {
  async function nextOf(events, kind) {
    for (;;) {
      const { value } = await events.next();
      if (value.event === kind) return value;
    }
  }

  test('it resumes after a cut, and in a later run from the last id', async ({ agent, inbox, proxy }) => {
    const stop = new AbortController();
    const events = clientOf(inbox, { url: proxy.url }).follow({ signal: stop.signal });
    await nextOf(events, 'counts');

    proxy.close();
    await nextOf(events, 'lost');
    await agent.reports({ title: 'While cut off' });
    proxy.open();
    const { id, data } = await nextOf(events, 'notification');
    stop.abort();
    await agent.reports({ title: 'While stopped' });

    expect(data.title).toBe('While cut off');
    expect(await events.next()).toEqual({ done: true, value: undefined });
    const later = clientOf(inbox).follow({ lastEventId: id });
    expect((await nextOf(later, 'notification')).data.title).toBe('While stopped');
    await later.return();
  });

  test('a revoked token ends it with the refusal', async ({ inbox }) => {
    const events = clientOf(inbox).follow();
    await nextOf(events, 'counts');
    await own.admin.delete(`/viewers/${inbox.record.label}`).expect(204);
    await expect(all(events)).rejects.toMatchObject({ name: 'ProblemError', status: 401 });
  });

  test('`watch` prints each ask once, through a cut and a storm', async ({ agent, env, proxy }) => {
    const watch = startCommand(['watch', '--asks', '--json'], { ...env, AGENT_CENTER_URL: proxy.url });
    const printed = () => titles(jsonLines(watch.stdout));
    const ask = (title) => agent.reports({ category: 'attention', title, group_key: title });
    await expect.poll(() => watch.stderr).toContain('Watching');
    await ask('Before');
    await expect.poll(printed).toEqual(['Before']);

    proxy.close();
    await ask('During');
    await clientOf(agent).postBatch(distinctPosts(1001));
    proxy.open();
    await expect.poll(printed).toEqual(['Before', 'During']);
    await ask('After');

    await expect.poll(printed).toEqual(['Before', 'During', 'After']);
    expect(watch.stderr).toMatch(/Reconnecting[^]*Too much changed/);
  });
});

describe('tokens', () => {
  test('a function is asked again for each request', async ({ agent }) => {
    let { token } = agent.record;
    const client = new Client({ url: ` ${own.server.url}/ `, token: async () => `${token}\r\n` });
    await client.post(POST);
    ({ token } = (await own.admin.post(`/agents/${agent.record.slug}/token`)).body);

    expect(await client.post(POST)).toMatchObject({ status: 'folded' });
  });

  test("with no address it takes the environment's, and only then its token", async ({ agent }) => {
    const file = `${testFolder()}/my token`;
    writeFileSync(file, `\ufeff${agent.record.token}\r\n`);
    const script = `import { Client } from ${JSON.stringify(`${ROOT}dist/client.js`)};
      console.log((await new Client().me()).kind);
      await new Client({ url: process.env.AGENT_CENTER_URL }).me().catch(({ status }) => console.log(status));`;

    const env = { AGENT_CENTER_URL: own.server.url, AGENT_CENTER_TOKEN_FILE: file };
    const { stdout } = await startProgram(process.execPath, ['--input-type=module', '-e', script], env).ended;

    expect(stdout).toBe('agent\n401\n');
  });

  test('a logged client shows none', ({ agent }) => {
    expect(inspect(clientOf(agent), { showHidden: true })).not.toContain(agent.record.token);
  });
});
