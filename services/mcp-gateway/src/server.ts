import { guide } from '@agent-center/contracts/guide';
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import type { Upstream } from './tools/tool.ts';
import { toolsOf } from './tools/registry.ts';

/** An MCP server with one agent's tools. It serves a single request, in whichever revision that request uses. */
export function serverFor(upstream: Upstream, version: string, onCall: (tool: string) => void): Server {
  const tools = toolsOf(upstream.agent);
  const server = new Server(
    { name: 'agent-center', version },
    { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: guide },
  );
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ listing }) => listing) }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const tool = tools.find(({ listing }) => listing.name === params.name);
    if (!tool)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no such tool. Call one of: ${tools.map(({ listing }) => listing.name).join(', ')}.`,
      );
    onCall(params.name);
    return tool.call(params.arguments ?? {}, upstream);
  });
  // There are none of these, but scripts written for the Python Agent Center ask for the lists.
  server.setRequestHandler('prompts/list', () => ({ prompts: [] }));
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  return server;
}
