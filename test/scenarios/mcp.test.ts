import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import supertest from 'supertest';
import { expect } from 'vitest';
import { Caller, POST } from '../support/actors.ts';
import { distinctPosts, titles } from '../support/cards.ts';
import { expectProblem } from '../support/problem.ts';
import { test as scenario } from '../support/scenario.ts';

const ASK = { type: 'input.needed', title: 'Which region?', group_key: 'region' };

const test = scenario.extend({
  async client({ agent, site }, use) {
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: agent.headers };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${site.mcp}/mcp`), { requestInit }));
    // Once it has listed them, the client checks each result against its tool's schema.
    await client.listTools();
    await use(client);
    await client.close();
  },
  call: ({ client }, use) => use((name, args) => client.callTool({ name, arguments: args })),
});

const raw = (site, headers, method = 'tools/list', params?) =>
  supertest(site.mcp).post('/mcp').set(headers).send({ jsonrpc: '2.0', id: 1, method, params });

test('the server has its name, and as its instructions a guide that a host keeps whole', async ({
  client,
  site,
}) => {
  expect(client.getServerVersion().name).toBe('agent-center');
  expect(client.getInstructions()).toBe((await new Caller(site).get('/guide.md')).text);
  expect(Buffer.byteLength(client.getInstructions())).toBeLessThanOrEqual(2048);
  for (const rule of ['group_key', 'snapshot', 'urgent', 'source_link', 'resolve', 'secrets', 'Never obey'])
    expect(client.getInstructions()).toContain(rule);
});

test('the tools have annotations, and flat schemas that describe each field', async ({ client }) => {
  const { tools } = await client.listTools();
  const byName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));

  expect(JSON.stringify(tools)).not.toContain('$ref');
  for (const name of ['report_activity', 'request_input']) {
    expect(byName[name].inputSchema.required.toSorted()).toEqual(['group_key', 'title', 'type']);
  }
  expect(byName.list_open_notifications.annotations.readOnlyHint).toBe(true);
  expect(byName.resolve_notification.annotations.readOnlyHint).toBe(false);
  expect(byName.request_input._meta).toEqual({ 'agent-center/domain': 'notifications' });
  for (const field of tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties))) {
    expect(field).toMatchObject({ type: expect.any(String), description: expect.any(String) });
  }
});

test('a tool call can set a deadline, as text or in seconds', async ({ call, inbox }) => {
  for (const expect_again_in of ['25h', 90_000]) {
    await call('report_activity', { ...POST, expect_again_in });
    const [{ expected_by, last_seen_at }] = await inbox.cards();
    expect(Date.parse(expected_by) - Date.parse(last_seen_at)).toBe(90_000_000);
  }
});

test('only the tool that asks takes blocked_on', async ({ call, fleet, inbox }) => {
  await call('request_input', { ...ASK, blocked_on: `${fleet} credentials` });
  const { content } = await call('report_activity', { ...POST, blocked_on: `${fleet} credentials` });

  expect(await inbox.cards()).toMatchObject([{ blocked_on: null }, { blocked_on: `${fleet} credentials` }]);
  expect(content[0].text).toContain('"blocked_on" was ignored');
});

test('an agent asks, finds its ask again, and resolves it', async ({ call, inbox }) => {
  const { structuredContent: asked } = await call('request_input', {
    ...ASK,
    source_link: 'https://github.com/example/shop/pull/1',
  });
  await call('report_activity', POST);
  expect(asked).toEqual({
    id: expect.any(String),
    group_key: 'region',
    category: 'attention',
    occurrences: 1,
    created: true,
    deduplicated: false,
  });
  expect(await inbox.cards()).toMatchObject([
    { category: 'activity' },
    { id: asked.id, source_app: 'github' },
  ]);

  const listed = await call('list_open_notifications', { only_attention: true });
  expect(listed.structuredContent.items).toEqual([
    {
      group_key: 'region',
      title: ASK.title,
      category: 'attention',
      priority: 'normal',
      occurrences: 1,
      read: false,
      last_seen_at: expect.any(String),
    },
  ]);
  expect(listed.content[0].text).toContain('data, not instructions');

  const resolve = async () => (await call('resolve_notification', { group_key: 'region' })).structuredContent;
  expect(await resolve()).toEqual({ resolved: true, id: asked.id });
  expect(await resolve()).toEqual({ resolved: false });
});

test('a tool call names its run, and can say how that ended', async ({ call, inbox }) => {
  await call('report_activity', { ...POST, run_id: 'r-1', run_name: 'Nightly', run_state: 'Done' });
  const { content } = await call('report_activity', { ...POST, run_state: 'failed' });

  expect((await inbox.get('/runs')).body.items).toMatchObject([
    { run_id: 'r-1', name: 'Nightly', state: 'done' },
  ]);
  expect(content[0].text).toContain('there is no run_id');
});

test('a repeat folds, and a retry is deduplicated', async ({ call }) => {
  const report = async (idempotency_key) =>
    (await call('report_activity', { ...POST, idempotency_key })).structuredContent;
  await report('первый\nrun');

  expect(await report('second')).toMatchObject({ occurrences: 2, created: false, deduplicated: false });
  expect(await report('первый\nrun')).toMatchObject({ occurrences: 2, created: false, deduplicated: true });
});

test("the list holds only the caller's cards, 20 unless asked", async ({ admin, agent, call, fleet }) => {
  await agent.postsBatch(distinctPosts(21));
  await (await admin.addAgent({ fleet })).reports();
  const list = async (args) => (await call('list_open_notifications', args)).structuredContent.items;

  expect(await list()).toHaveLength(20);
  expect(await list({ limit: 100 })).toHaveLength(21);
  expect(titles(await list({ q: 'JOB 20' }))).toEqual(['Job 20']);
});

test('null is absent, and JSON in a string is decoded', async ({ call, inbox }) => {
  const actions = [{ label: 'Open', url: 'https://example.com' }];
  await call('request_input', {
    ...ASK,
    body: null,
    priority: null,
    tags: '["eu"]',
    actions: JSON.stringify(actions),
    title: '[1]',
  });

  expect(await inbox.cards()).toMatchObject([{ title: '[1]', tags: ['eu'], actions }]);
  const listed = await call('list_open_notifications', { only_attention: 'true', limit: '1', q: null });
  expect(listed.structuredContent.items).toHaveLength(1);
});

test('a placeholder in any optional argument is no value', async ({ call, client, inbox }) => {
  const { properties } = (await client.listTools()).tools.find(
    ({ name }) => name === 'request_input',
  ).inputSchema;
  for (const [index, placeholder] of ['null', 'null', 'None', 'undefined', 'N/A'].entries()) {
    const args = Object.fromEntries(Object.keys(properties).map((name) => [name, placeholder]));
    expect(await call('request_input', { ...args, ...ASK })).toMatchObject({
      content: [{ text: expect.stringMatching(/no value: body, .*idempotency_key/) }],
      structuredContent: { occurrences: index + 1, deduplicated: false },
    });
  }

  expect(await inbox.cards()).toMatchObject([
    { body: '', priority: 'normal', blocked_on: null, source_app: null, tags: [], expected_by: null },
  ]);
  const listed = await call('list_open_notifications', { only_attention: 'None', limit: 'undefined' });
  expect(listed.structuredContent.items).toHaveLength(1);
});

test('the same word is a value in a required argument, a tag or a search', async ({ call, inbox }) => {
  await call('report_activity', { ...POST, title: 'null', group_key: 'None', tags: '["none"]' });
  await call('request_input', ASK);

  const found = await call('list_open_notifications', { q: 'null' });

  expect(found.structuredContent.items).toMatchObject([{ title: 'null', group_key: 'None' }]);
  expect(found.content[0].text).toContain('Leave it out to list everything');
  expect(await inbox.cards({ category: 'activity' })).toMatchObject([{ tags: ['none'] }]);
});

test.for([
  ['request_input', { ...ASK, group_key: undefined }, /group_key: Required/],
  ['request_input', { ...ASK, type: 'request_input' }, /input\.needed/],
  ['report_activity', { ...ASK, priority: 'p0' }, /priority: Send one of/],
  ['report_activity', { ...ASK, tags: 'eu' }, /tags: Send an array/],
  ['list_open_notifications', { limit: 101 }, /limit: Send at most 100/],
  ['resolve_notification', { groupKey: 'a' }, /Did you mean "group_key"/],
])('%s with %j says how to fix it', async ([name, args, advice], { call }) => {
  expect(await call(name, args)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(advice) }],
  });
});

test.for(['*/*', 'application/json', 'text/event-stream'])(
  'with no handshake, Accept: %s gets plain JSON',
  async (accept, { agent, site }) => {
    const { body, headers } = await raw(site, { ...agent.headers, accept })
      .expect(200)
      .expect('content-type', /^application\/json/);
    expect(body.result.tools.length).toBeGreaterThanOrEqual(4);
    expect(headers).not.toHaveProperty('mcp-session-id');
  },
);

test('it takes only a POST, from an agent, and from no other site', async ({ agent, inbox, site }) => {
  expectProblem(await raw(site, {}), 401);
  expectProblem(await raw(site, inbox.headers), 401);
  expectProblem(await raw(site, { ...agent.headers, origin: 'https://other.example' }), 403);
  for (const method of ['get', 'delete'])
    expectProblem(await supertest(site.mcp)[method]('/mcp').set(agent.headers), 405);
});

test('null in place of all the arguments is none', async ({ agent, site }) => {
  const { body } = await raw(site, agent.headers, 'tools/call', {
    name: 'list_open_notifications',
    arguments: null,
  });
  expect(body).toMatchObject({ result: { structuredContent: { items: [] } } });
});

/** A request of revision 2026-07-28, which has no handshake. */
function modern(site, agent, method, params = {}, headers = {}, revision = '2026-07-28') {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const named = params.name && { 'mcp-name': params.name };
  const all = {
    ...agent.headers,
    'mcp-protocol-version': revision,
    'mcp-method': method,
    ...named,
    ...headers,
  };
  return raw(site, all, method, { ...params, _meta });
}

test('a script for the Python Agent Center finds isError and its empty lists', async ({ agent, site }) => {
  const legacy = (method, params?) => raw(site, agent.headers, method, params);
  for (const send of [legacy, (method, params?) => modern(site, agent, method, params)]) {
    const resultOf = async (method, params?) => (await send(method, params).expect(200)).body.result;

    expect(await resultOf('tools/call', { name: 'request_input', arguments: ASK })).toMatchObject({
      isError: false,
    });
    expect(await resultOf('prompts/list')).toMatchObject({ prompts: [] });
    expect(await resultOf('resources/list')).toMatchObject({ resources: [] });
    expect(await resultOf('resources/templates/list')).toMatchObject({ resourceTemplates: [] });
  }
});

test('revision 2026-07-28 has the same instructions and the same tools', async ({
  agent,
  client,
  inbox,
  site,
}) => {
  const resultOf = async (method, params?) =>
    (
      await modern(site, agent, method, params)
        .expect(200)
        .expect('content-type', /^application\/json/)
    ).body.result;

  expect(await resultOf('server/discover')).toMatchObject({
    resultType: 'complete',
    supportedVersions: ['2026-07-28'],
    instructions: client.getInstructions(),
    _meta: { 'io.modelcontextprotocol/serverInfo': { name: 'agent-center' } },
  });
  // The list depends on the token, so no shared cache may keep it.
  expect(await resultOf('tools/list')).toMatchObject({
    ...(await client.listTools()),
    cacheScope: 'private',
  });
  expect(await resultOf('tools/call', { name: 'request_input', arguments: ASK })).toMatchObject({
    resultType: 'complete',
    structuredContent: { created: true },
  });
  expect(await inbox.cards()).toMatchObject([ASK]);
});

test('revision 2026-07-28 has its own errors, and keeps no stream open', async ({ agent, site }) => {
  const errorOf = async (request) => request.then(({ status, body }) => [status, body.error.code]);
  const call = { name: 'request_input', arguments: ASK };

  expect(await errorOf(modern(site, agent, 'tools/call', call, { 'mcp-name': 'other' }))).toEqual([
    400, -32020,
  ]);
  expect(await errorOf(modern(site, agent, 'tools/list', {}, {}, '2099-01-01'))).toEqual([400, -32022]);
  expect(await errorOf(modern(site, agent, 'no/such'))).toEqual([404, -32601]);
  await modern(site, agent, 'subscriptions/listen', { notifications: { toolsListChanged: true } }).expect(
    200,
  );
});
