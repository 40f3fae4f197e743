import { writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { ownServer } from '../support/own-server.ts';
import { BIN } from '../support/server.ts';
import { teamOn } from '../support/team.ts';
import { startProgram, testFolder } from '../support/terminal.ts';
import { scratchProject } from './scratch-project.ts';

const project = scratchProject(() => ['@modelcontextprotocol/inspector@2.12']);
const own = ownServer();
const test = teamOn(own);

async function inspect(server, era, args) {
  const HOME = testFolder();
  writeFileSync(`${HOME}/servers.json`, JSON.stringify({ mcpServers: { feed: server } }));
  const chosen = ['--cli', '--config', `${HOME}/servers.json`, '--server', 'feed', '--protocol-era', era];
  const inspector = `${project}/node_modules/.bin/mcp-inspector`;
  const { code, stdout, stderr } = await startProgram(inspector, [...chosen, ...args], { HOME }).ended;
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

const WAYS = {
  directly: ({ agent }) => ({ type: 'http', url: `${own.server.url}/mcp`, headers: agent.headers }),
  'through the bridge': ({ env }) => ({ command: process.execPath, args: [BIN, 'mcp', 'serve'], env }),
};

test.for(Object.keys(WAYS).flatMap((way) => ['legacy', 'modern'].map((era) => [way, era])))(
  'the MCP Inspector files an ask %s, in the %s era',
  async ([way, era], { agent, env, inbox }) => {
    const fields = ['type=input.needed', 'title=Which region?', 'group_key=region', 'tags=["eu"]'];
    const call = ['--method', 'tools/call', '--tool-name', 'request_input', '--tool-arg', ...fields];

    const { structuredContent, _meta } = await inspect(WAYS[way]({ agent, env }), era, call);

    // Only revision 2026-07-28 names the server in each result.
    expect(_meta?.['io.modelcontextprotocol/serverInfo']?.name).toBe(
      era === 'modern' ? 'agent-center' : undefined,
    );
    expect(await inbox.cards()).toMatchObject([
      { id: structuredContent.id, category: 'attention', title: 'Which region?', tags: ['eu'] },
    ]);
  },
);
