import type { ServerResponse } from 'node:http';
import { isRecord, withoutBlanks } from '@agent-center/contracts';
import { guide } from '@agent-center/contracts/guide';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Request as HttpRequest } from 'express';
import type { Upstream } from './tools/tool.ts';
import { toolbox } from './tools/toolbox.ts';

/** Shared, since each server would otherwise build its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

function serverFor(upstream: Upstream, version: string): Server {
  const server = new Server(
    { name: 'agent-center', version },
    { capabilities: { tools: {} }, instructions: guide, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [...toolbox.values()].map(({ listing }) => listing),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = toolbox.get(params.name);
    if (!tool)
      throw new McpError(
        ErrorCode.InvalidParams,
        `There is no such tool. Call one of: ${[...toolbox.keys()].join(', ')}.`,
      );
    return tool.call(params.arguments ?? {}, upstream);
  });
  return server;
}

/** Some clients write no arguments as `"arguments": null`, which the SDK would refuse. */
function withoutNullParams(message: unknown): unknown {
  if (!isRecord(message) || message.method !== 'tools/call') return message;
  return { ...message, params: withoutBlanks(message.params) };
}

export interface Exchange {
  req: HttpRequest;
  res: ServerResponse;
  message: unknown;
}

/** Stateless: each request gets a server of its own, so any replica can answer it. */
export async function answer(
  { req, res, message }: Exchange,
  upstream: Upstream,
  version: string,
): Promise<void> {
  // The transport refuses any other Accept or Content-Type, and the reply is plain JSON regardless.
  const headers = new Headers({
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  });
  const revision = req.get('mcp-protocol-version');
  if (revision) headers.set('mcp-protocol-version', revision);

  const server = serverFor(upstream, version);
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: undefined,
    enableJsonResponse: true,
  });
  await server.connect(transport);
  try {
    const reply = await transport.handleRequest(
      new Request('http://gateway/mcp', { method: 'POST', headers }),
      { parsedBody: withoutNullParams(message) },
    );
    const body = await reply.text();
    res.writeHead(reply.status, body ? { 'content-type': 'application/json' } : {}).end(body);
  } finally {
    await server.close();
  }
}
