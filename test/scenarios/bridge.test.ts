import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { test } from '../support/scenario.ts';
import { BIN, cleanEnv } from '../support/server.ts';

async function hostWith(url, token) {
  const host = new Client({ name: 'host', version: '1' });
  onTestFinished(() => host.close());
  const env = cleanEnv({ AGENT_CENTER_URL: url, AGENT_CENTER_TOKEN: token });
  await host.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', 'serve'], env }),
  );
  return host;
}

test('a host that speaks only stdio files an ask through the bridge', async ({ site, agent, inbox }) => {
  const host = await hostWith(site.mcp, agent.record.token);

  await host.callTool({
    name: 'request_input',
    arguments: { type: 'input.needed', title: 'Which region?', group_key: 'region' },
  });

  expect(await inbox.cards()).toMatchObject([{ category: 'attention', title: 'Which region?' }]);
});
