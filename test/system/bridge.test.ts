import { CLIENTS } from '@agent-center/contracts/clients';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished } from 'vitest';
import { POST } from '../support/actors.ts';
import { faultyProxy } from '../support/faulty-proxy.ts';
import { ownServer } from '../support/own-server.ts';
import { BIN, cleanEnv } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { jsonLines, pipeInto, startCommand, testFolder } from '../support/terminal.ts';

const own = ownServer();
const test = teamOn(own);

const REPORT = { name: 'report_activity', arguments: POST };
const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const request = (id, method, params = {}) => ({ jsonrpc: '2.0', id, method, params });

async function hostWith(env, args = ['mcp', 'serve']) {
  const host = Object.assign(new Client({ name: 'host', version: '1' }), { changes: 0 });
  host.setNotificationHandler(ToolListChangedNotificationSchema, () => void host.changes++);
  onTestFinished(() => host.close());
  const command = { command: process.execPath, args: [BIN, ...args], env: cleanEnv(env), stderr: 'ignore' };
  await host.connect(new StdioClientTransport(command));
  return host;
}

const toolNames = async (host) => (await host.listTools()).tools.map(({ name }) => name);

describe('filters', () => {
  test('--read-only hides what writes, and refuses it unlisted', async ({ env, inbox }) => {
    const host = await hostWith(env, ['mcp', 'serve', '--read-only', '--domain', 'Notifications, awareness']);

    await expect(host.callTool(REPORT)).rejects.toThrow(/--read-only.*offers: list_open_notifications/);

    expect(await toolNames(host)).toEqual(['list_open_notifications']);
    expect(await host.callTool({ name: 'list_open_notifications' })).toMatchObject({
      structuredContent: { items: [] },
    });
    expect(await inbox.cards()).toEqual([]);
  });

  test('every line out is MCP, whatever comes in, and a batch meets the filters too', async ({
    env,
    inbox,
  }) => {
    const lines = [
      `\ufeff${JSON.stringify(request(1, 'tools/list'))}`,
      '',
      'Hello?',
      JSON.stringify([request(2, 'tools/call', REPORT), request(undefined, 'tools/call', REPORT), null]),
    ];

    const { code, stdout } = await pipeInto(
      ['mcp', 'serve', '--domain', 'awareness'],
      env,
      lines.join('\r\n'),
    );

    const outcomes = jsonLines(stdout)
      .flat()
      .map(({ id, result, error }) => `${id} ${error?.code ?? result.tools.length}`);
    expect(outcomes.sort()).toEqual(['1 0', '2 -32602', 'null -32600', 'null -32700']);
    expect(jsonLines(stdout).filter(Array.isArray)).toMatchObject([[{ id: 2 }, { id: null }]]);
    expect([code, await inbox.cards()]).toEqual([0, []]);
  });
});

test('calls that are piped in are answered after the input ends, even with null arguments', async ({
  env,
  inbox,
}) => {
  const calls = [REPORT, { name: 'list_open_notifications', arguments: null }];
  const input = calls.map((params, id) => JSON.stringify(request(id, 'tools/call', params))).join('\n');

  const { stdout } = await pipeInto(['mcp', 'serve'], env, input);

  const answered = { result: { structuredContent: {} } };
  expect(jsonLines(stdout)).toMatchObject([answered, answered]);
  expect(await inbox.cards()).toMatchObject([POST]);
});

describe('in trouble', () => {
  test('with no network it stays up, explains, and brings the tools once that is back', async ({
    env,
    inbox,
  }) => {
    const proxy = await faultyProxy(own.server.url);
    proxy.close();
    const host = await hostWith({ ...env, AGENT_CENTER_URL: proxy.url });
    const explanation = `cannot be reached at ${proxy.url}`;

    expect(host.getInstructions()).toContain(explanation);
    expect(host.getInstructions().length).toBeLessThanOrEqual(2048);
    await expect(host.listTools()).rejects.toThrow(explanation);
    expect(await host.callTool(REPORT)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(explanation) }],
    });

    proxy.open();
    await expect.poll(() => host.changes).toBe(1);
    expect(await host.callTool(REPORT)).toMatchObject({ isError: false });
    expect(await inbox.cards()).toMatchObject([POST]);
    expect([await host.listPrompts(), await host.listResources()]).toEqual([
      { prompts: [] },
      { resources: [] },
    ]);
  });

  test('a bad token is explained, and a mended profile needs no restart', async ({ agent }) => {
    const env = { HOME: testFolder() };
    const keep = (token) =>
      pipeInto(['profile', 'add', 'work', '--url', own.server.url, '--token', token], env);
    await keep('an_stale');
    const { mcpServers } = JSON.parse((await pipeInto(['mcp', 'config', 'Claude Desktop'], env)).stdout);
    const host = await hostWith(env, mcpServers['agent-center'].args);
    await expect(host.listTools()).rejects.toThrow(`the profile "work" is unknown to ${own.server.url}`);

    await keep(agent.record.token);

    expect(await toolNames(host)).toContain('request_input');
  });
});

test('a host of revision 2026-07-28 is served, and told of tools as it listens', async ({ env }) => {
  const proxy = await faultyProxy(own.server.url);
  proxy.close();
  const bridge = startCommand(['mcp', 'serve'], { ...env, AGENT_CENTER_URL: proxy.url });
  const send = (id, method, params?) =>
    bridge.child.stdin.write(`${JSON.stringify(request(id, method, { ...params, _meta: MODERN }))}\n`);
  const hears = (message) =>
    expect.poll(() => jsonLines(bridge.stdout)).toContainEqual(expect.objectContaining(message));
  const _meta = { 'io.modelcontextprotocol/subscriptionId': 2 };

  send(1, 'server/discover');
  send(2, 'subscriptions/listen', { notifications: { toolsListChanged: true } });
  send(3, 'tools/list');
  await hears({ id: 1, result: expect.objectContaining({ supportedVersions: ['2026-07-28'] }) });
  await hears({ id: 3, error: expect.anything() });
  proxy.open();
  await hears({ method: 'notifications/tools/list_changed', params: { _meta } });

  send(4, 'tools/call', REPORT);
  send(5, 'no/such');
  await hears({
    id: 4,
    result: expect.objectContaining({ resultType: 'complete', structuredContent: expect.anything() }),
  });
  await hears({ id: 5, error: expect.objectContaining({ code: -32601 }) });
});

test('`mcp test` calls a tool that only reads, and fails with the cause', async ({ env }) => {
  const smoke = (args, changes?) => pipeInto(['mcp', 'test', ...args], { ...env, ...changes });

  expect(JSON.parse((await smoke(['--json'])).stdout)).toMatchObject({ called: 'list_open_notifications' });
  expect(await smoke(['--domain', 'notes'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/in: notifications/),
  });
  expect(await smoke([], { AGENT_CENTER_TOKEN: 'an_stale' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`unknown to ${own.server.url}`),
  });
});

test("`mcp config` prints the dashboard's starter, and names every client", async ({ env }) => {
  const { stdout, stderr } = await pipeInto(['mcp', 'config', 'codex'], env);
  expect(stdout).toBe(`${CLIENTS.codex.config({ url: own.server.url, token: env.AGENT_CENTER_TOKEN })}\n`);
  expect(stderr).toContain(CLIENTS.codex.file);

  const { stdout: help } = await pipeInto(['mcp', 'config', '--help']);
  expect(help.match(/[\w-]+/g)).toEqual(expect.arrayContaining(Object.keys(CLIENTS)));
});
