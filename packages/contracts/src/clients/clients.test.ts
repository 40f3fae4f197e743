import { execFileSync } from 'node:child_process';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { CLIENTS } from './clients.ts';

const connection = { url: "https://example.com/bob's $feed", token: 'an_secret' };
const remote = { url: `${connection.url}/mcp`, headers: { Authorization: 'Bearer an_secret' } };
const env = { AGENT_CENTER_URL: connection.url, AGENT_CENTER_TOKEN: 'an_secret' };

test.each([
  ['claude', 'mcpServers', { command: 'agent-center', args: ['mcp', 'serve'], env }],
  ['claude-code', 'mcpServers', { type: 'http', ...remote }],
  ['cursor', 'mcpServers', remote],
  ['gemini', 'mcpServers', { type: 'http', ...remote }],
  ['vscode', 'servers', { type: 'http', ...remote }],
  ['opencode', 'mcp', { type: 'remote', oauth: false, ...remote }],
  ['openclaw', 'mcp.servers', { transport: 'streamable-http', ...remote }],
])('%s gets its entry under %s', (id, parent, entry) => {
  expect(JSON.parse(CLIENTS[id].config(connection))).toHaveProperty(`${parent}.agent-center`, entry);
});

test('an address reaches a command as one word, whatever is in it', () => {
  const script = `claude() { printf '%s\\n' "$@"; }; ${CLIENTS['claude-code'].command(connection)}`;

  const words = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trimEnd().split('\n');

  expect(words.slice(-3)).toEqual([remote.url, '--header', 'Authorization: Bearer an_secret']);
});

const args = ['mcp', 'serve', '--profile', 'work'];
const launch = { command: 'agent-center', args, env };

test.each([
  ['claude', JSON.parse, 'mcpServers', launch],
  ['claude-code', JSON.parse, 'mcpServers', launch],
  ['codex', parseToml, 'mcp_servers', launch],
  ['cursor', JSON.parse, 'mcpServers', { type: 'stdio', ...launch }],
  ['gemini', JSON.parse, 'mcpServers', launch],
  ['vscode', JSON.parse, 'servers', { type: 'stdio', ...launch }],
  ['opencode', JSON.parse, 'mcp', { type: 'local', command: ['agent-center', ...args], environment: env }],
  ['openclaw', JSON.parse, 'mcp.servers', launch],
  ['hermes', parseYaml, 'mcp_servers', launch],
])('%s can start the bridge', (id, parse, parent, entry) => {
  expect(parse(CLIENTS[id].bridgeConfig(args, env))).toHaveProperty(`${parent}.agent-center`, entry);
  expect(CLIENTS[id].bridgeConfig(args)).not.toContain('env');
});
