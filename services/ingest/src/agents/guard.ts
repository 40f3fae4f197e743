import { AGENT_TOKEN_PREFIX, type GrantedAgent, type Route } from '@agent-center/contracts';
import { bearerTokenOf, type Guard, type Implement, unauthenticated } from '@agent-center/runtime';
import { agentOfPod, type IdentifyPod, isPodToken } from '@agent-center/runtime/kubernetes';
import type { Request } from 'express';
import type { AgentCache } from './agent-cache.ts';

export type ImplementForAgents = Implement<{ agent: Guard<GrantedAgent> }>;

/** Only a route that declares `access_token` takes a token from its address, which proxies often log. */
function queryTokenOf(req: Request, route: Route): string | undefined {
  const token = route.query?.access_token && req.query.access_token;
  return typeof token === 'string' && token.startsWith(AGENT_TOKEN_PREFIX) ? token.trim() : undefined;
}

export function agentGuard(agentCache: AgentCache, pods?: IdentifyPod): Guard<GrantedAgent> {
  return async (req, route) => {
    const token = bearerTokenOf(req) ?? queryTokenOf(req, route);
    if (!token?.startsWith(AGENT_TOKEN_PREFIX)) {
      if (isPodToken(token)) return agentOfPod(pods, req, (bound) => agentCache.findBound(bound));
      throw unauthenticated(
        'Send an agent token as "Authorization: Bearer an_…". An admin makes one with `agent-center agent add NAME`.',
      );
    }
    const agent = await agentCache.find(token);
    if (!agent)
      throw unauthenticated(
        'That agent token is unknown, revoked or replaced. Ask an admin for the current one.',
      );
    return agent;
  };
}
