import { Client, ProblemError } from '@agent-center/client';
import { routes } from '@agent-center/contracts';
import {
  bearerTokenOf,
  implementer,
  refuseForeignOrigin,
  requestIdOf,
  RESPONDED,
  type Runtime,
  type Service,
  unauthenticated,
  unavailable,
} from '@agent-center/runtime';
import type { Request, Response } from 'express';
import { answer } from './protocol.ts';
import type { Upstream } from './tools/tool.ts';

export interface GatewayOptions extends Runtime {
  ingestUrl: string;
  apiUrl: string;
  version: string;
}

export function startGateway({ settings, ingestUrl, apiUrl, version }: GatewayOptions): Service {
  /** Ingest checks the token, so that posting over MCP survives whatever posting over HTTP does. */
  async function agent(req: Request): Promise<Upstream> {
    refuseForeignOrigin(req, settings);
    const options = {
      token: bearerTokenOf(req),
      headers: { 'x-request-id': requestIdOf(req.res as Response) },
    };
    const upstream = {
      ingest: new Client({ ...options, url: ingestUrl }),
      api: new Client({ ...options, url: apiUrl }),
    };
    try {
      await upstream.ingest.call('GET /api/v1/ingest/me');
      return upstream;
    } catch (error) {
      if (error instanceof ProblemError && error.status === 401) throw unauthenticated(error.message);
      throw unavailable('The token cannot be checked now. Retry shortly.', error);
    }
  }

  const on = implementer({ agent });
  return {
    endpoints: [
      on(routes.mcp, async ({ req, res, body, caller }) => {
        await answer({ req, res, message: body ?? null }, caller, version);
        return RESPONDED;
      }),
    ],
  };
}
