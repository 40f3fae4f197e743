import { VERSION } from '@agent-center/runtime/installation';
import { UserError } from '@agent-center/runtime/user-error';
import { INTERNAL_ERROR, INVALID_PARAMS, ProtocolError, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { warn } from '../common/output.ts';
import { withCodexRun } from '../harness/run/codex-call.ts';
import { flagsOf } from './filter.ts';
import { type BridgeOptions, callGateway, describeGateway, GatewayError, listTools } from './gateway.ts';
import { instructionsDuringOutage, instructionsThatFit } from './instructions.ts';
import { LenientStdioTransport } from './stdio.ts';
import { ToolListPoller } from './tool-list-poller.ts';

/** Says why the gateway cannot be used, in the host's log too. A JSON-RPC error goes to the host unchanged. */
function explain(error: unknown): string {
  if (error instanceof ProtocolError) throw error;
  if (error instanceof GatewayError)
    throw new ProtocolError(error.reply.code, error.reply.message, error.reply.data);
  const explanation = error instanceof UserError ? error.message : `The bridge failed: ${String(error)}`;
  warn(explanation);
  return explanation;
}

/** The list is fetched for each call, since a host may call a tool without ever having listed the tools. */
async function enforceFilter(options: BridgeOptions, name: unknown): Promise<void> {
  const flags = flagsOf(options).join(' ');
  if (!flags) return;
  const names = (await listTools(options)).map((tool) => tool.name);
  if (names.some((allowed) => allowed === name)) return;
  throw new ProtocolError(
    INVALID_PARAMS,
    `This bridge runs with ${flags}, and offers no such tool. It offers: ${names.join(', ') || 'none'}.`,
  );
}

/** A server that forwards each request to the gateway. It has no tools of its own, so it never goes out of date. */
async function createBridge(options: BridgeOptions): Promise<Server> {
  // The handshake succeeds even without the gateway, because a host stops for good a server whose handshake fails.
  const { serverInfo, capabilities, instructions } = await describeGateway(options).catch(
    (error: unknown) => ({
      serverInfo: { name: 'agent-center', version: VERSION },
      capabilities: {},
      instructions: instructionsDuringOutage(explain(error)),
    }),
  );
  const server = new Server(serverInfo, {
    capabilities: { ...capabilities, tools: { listChanged: true } },
    instructions: instructionsThatFit(instructions),
  });
  const poller = new ToolListPoller(
    () => listTools(options),
    () => server.sendToolListChanged(),
  );

  // Unlike a handler for one method, this leaves checking the parameters to the gateway, which is more lenient.
  server.fallbackRequestHandler = async ({ method, params }) => {
    try {
      if (method === 'tools/list') return { tools: await poller.listForHost() };
      if (method === 'tools/call') await enforceFilter(options, params?.name);
      return await callGateway(options, method, withCodexRun(params));
    } catch (error) {
      const text = explain(error);
      // Hosts show the model a tool's result, but not an error of the protocol.
      if (method === 'tools/call') return { isError: true, content: [{ type: 'text', text }] };
      throw new ProtocolError(INTERNAL_ERROR, text);
    }
  };
  return server;
}

/** The process ends once the host has closed standard input and every request is answered. */
export function serveBridge(options: BridgeOptions): void {
  serveStdio(() => createBridge(options), { transport: new LenientStdioTransport() });
}
