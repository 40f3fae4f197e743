import { AgentWithToken, GrantedAgent } from '../access/credentials.ts';
import { ChannelName } from '../awareness/channel.ts';
import { GrantChange, Grants } from '../awareness/grants.ts';
import { pageOf, pagingFields } from '../feed/feed.ts';
import { route, Segment } from './route.ts';

export const grantRoutes = {
  listGrants: route({
    method: 'GET',
    path: '/api/v1/channels/:channel/grants',
    access: 'full-reader',
    summary: 'List the agents that have a grant for a channel, by slug',
    params: { channel: ChannelName },
    query: pagingFields,
    responses: { 200: { description: 'A page of agents', schema: pageOf(GrantedAgent) } },
  }),
  getGrants: route({
    method: 'GET',
    path: '/api/v1/agents/:slug/grants',
    access: 'full-reader',
    summary: "Get an agent's grants",
    params: { slug: Segment },
    responses: { 200: { description: 'Its grants', schema: Grants } },
  }),
  changeGrants: route({
    method: 'PATCH',
    path: '/api/v1/agents/:slug/grants',
    access: 'admin',
    summary: "Change an agent's grants, keeping its token. A list that is left out stays; [] empties one",
    strict: true,
    params: { slug: Segment },
    body: GrantChange,
    responses: { 200: { description: 'Its grants now', schema: Grants } },
  }),
  getLocalAgent: route({
    method: 'POST',
    path: '/api/v1/local-agent',
    access: 'admin',
    summary:
      'On an open embedded server: the agent that this machine shares, with a token until the next restart',
    responses: { 200: { description: 'The agent and its token', schema: AgentWithToken } },
    problems: { 403: 'The server has a password or is a cluster, or that agent is revoked' },
  }),
};
