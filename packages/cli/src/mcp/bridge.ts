import { Client, type ClientOptions, ProblemError } from '@agent-center/client';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

/** Passes each message to the gateway and its reply back. It knows no tools, so it never goes out of date. */
export async function bridge(options: ClientOptions): Promise<void> {
  const gateway = new Client(options);
  const host = new StdioServerTransport();

  async function forward(message: JSONRPCMessage): Promise<void> {
    try {
      const { status, body } = await gateway.call('POST /mcp', { body: message });
      if (status === 200) await host.send(body as JSONRPCMessage);
    } catch (error) {
      if (!isJSONRPCRequest(message)) return;
      const reason =
        error instanceof ProblemError
          ? `Agent Center at ${gateway.url} refused: ${error.message}`
          : (error as Error).message;
      const advice = `${reason} The bridge reads AGENT_CENTER_URL and AGENT_CENTER_TOKEN.`;
      await host.send({
        jsonrpc: '2.0',
        id: message.id,
        error: { code: ErrorCode.InternalError, message: advice },
      });
    }
  }

  host.onmessage = (message) => void forward(message);
  await host.start();
}
