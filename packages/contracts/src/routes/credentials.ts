import { z } from 'zod';
import { OwnCard } from '../cards/card.ts';
import {
  Agent,
  AgentChange,
  AgentWithToken,
  Caller,
  ChangedAgent,
  MAX_AGENTS_PER_FLEET,
  MAX_VIEWERS_PER_FLEET,
  NewAgent,
  NewViewer,
  SigningSecret,
  StandingDeadline,
  Viewer,
  ViewerChange,
  ViewerWithToken,
} from '../access/credentials.ts';
import { cardPeriodFields, filterFields, pageOf, pagingFields } from '../feed/feed.ts';
import { choice } from '../input/input.ts';
import { Receipt } from '../posting/queue.ts';
import { route, Segment } from './route.ts';

export const meRoutes = {
  getCaller: route({
    method: 'GET',
    path: '/api/v1/me',
    access: 'anyone',
    summary: 'Who you are, and what you are granted',
    responses: { 200: { description: 'The caller', schema: Caller } },
  }),
  listOwnCards: route({
    method: 'GET',
    path: '/api/v1/me/notifications',
    access: 'agent',
    summary: 'List your own open cards, snoozed ones included',
    query: {
      category: filterFields.category,
      q: filterFields.q,
      state: filterFields.state.describe('all, or some of open, snoozed and archived, joined by commas'),
      ...cardPeriodFields,
      order: choice(['recent', 'oldest']).default('recent').describe('By the last fire'),
      ...pagingFields,
    },
    responses: { 200: { description: 'A page of cards', schema: pageOf(OwnCard) } },
  }),
  getReceipt: route({
    method: 'GET',
    path: '/api/v1/me/receipts/:id',
    access: 'agent',
    summary: 'Learn what became of a queued post or resolve',
    params: { id: Segment },
    responses: { 200: { description: 'The receipt', schema: Receipt } },
  }),
};

export const agentRoutes = {
  listAgents: route({
    method: 'GET',
    path: '/api/v1/agents',
    access: 'reader',
    summary: 'List agents',
    description:
      'With `limit` or `cursor` the reply is a page. With neither it is an array of all the agents.',
    query: { ...pagingFields, limit: pagingFields.limit.unwrap().optional() },
    responses: {
      200: {
        description: 'The agents in the fleets that you read, by fleet and then by slug',
        schema: z.union([z.array(Agent), pageOf(Agent)]),
      },
    },
  }),
  getAgent: route({
    method: 'GET',
    path: '/api/v1/agents/:slug',
    access: 'reader',
    summary: 'Find an agent by its slug or its name',
    params: { slug: Segment },
    query: { fleet: filterFields.fleet },
    responses: { 200: { description: 'The agent', schema: Agent } },
    problems: { 409: 'Several agents have the name. The message lists their slugs' },
  }),
  addAgent: route({
    method: 'POST',
    path: '/api/v1/agents',
    access: 'fleet-admin',
    summary: 'Add an agent',
    strict: true,
    body: NewAgent,
    responses: { 201: { description: 'The agent and its token', schema: AgentWithToken } },
    problems: { 409: `The fleet has the name, or a fleet admin's fleet has ${MAX_AGENTS_PER_FLEET} agents` },
  }),
  changeAgent: route({
    method: 'PATCH',
    path: '/api/v1/agents/:slug',
    access: 'fleet-admin',
    summary: 'Rename an agent, or move it to another fleet with its cards',
    description:
      'Its slug and its token stay. Sending the same change again is harmless, and tells how far a move has come.',
    strict: true,
    params: { slug: Segment },
    body: AgentChange,
    responses: { 200: { description: 'The agent', schema: ChangedAgent } },
    problems: {
      403: 'You do not administer both fleets',
      409: `The fleet has the name, or a fleet admin's fleet has ${MAX_AGENTS_PER_FLEET} agents`,
    },
  }),
  rotateAgent: route({
    method: 'POST',
    path: '/api/v1/agents/:slug/token',
    access: 'fleet-admin',
    summary: "Replace an agent's token, reviving it if it was revoked",
    strict: true,
    params: { slug: Segment },
    responses: { 200: { description: 'The agent and its new token', schema: AgentWithToken } },
    problems: { 409: `It is revoked, and a fleet admin's fleet has ${MAX_AGENTS_PER_FLEET} agents` },
  }),
  rotateSigningSecret: route({
    method: 'POST',
    path: '/api/v1/agents/:slug/signing-secret',
    access: 'fleet-admin',
    summary: "Make the secret that signs an agent's GitHub webhooks, replacing any earlier one",
    strict: true,
    params: { slug: Segment },
    responses: { 200: { description: 'The new secret', schema: SigningSecret } },
    problems: { 409: 'The agent is revoked' },
  }),
  setDeadline: route({
    method: 'PUT',
    path: '/api/v1/agents/:slug/deadline',
    access: 'fleet-admin',
    summary: 'Give an agent a standing deadline, counted from now and then from each of its posts',
    params: { slug: Segment },
    body: z.object({ expect_again_in: StandingDeadline }),
    responses: { 200: { description: 'The agent', schema: Agent } },
  }),
  endDeadline: route({
    method: 'DELETE',
    path: '/api/v1/agents/:slug/deadline',
    access: 'fleet-admin',
    summary: "End an agent's standing deadline",
    params: { slug: Segment },
    responses: { 200: { description: 'The agent', schema: Agent } },
  }),
  revokeAgent: route({
    method: 'DELETE',
    path: '/api/v1/agents/:slug',
    access: 'fleet-admin',
    summary: "Revoke all of an agent's credentials and keep its cards",
    params: { slug: Segment },
    responses: { 204: { description: 'Revoked' } },
  }),
};

export const viewerRoutes = {
  listViewers: route({
    method: 'GET',
    path: '/api/v1/viewers',
    access: 'fleet-admin',
    summary: 'List the viewers whose fleets you all administer',
    responses: { 200: { description: 'The viewers', schema: z.array(Viewer) } },
  }),
  addViewer: route({
    method: 'POST',
    path: '/api/v1/viewers',
    access: 'fleet-admin',
    summary: 'Add a viewer: a token with a role in some fleets',
    strict: true,
    body: NewViewer,
    responses: { 201: { description: 'The viewer and its token', schema: ViewerWithToken } },
    problems: { 409: `The label is taken, or a fleet admin's fleet has ${MAX_VIEWERS_PER_FLEET} viewers` },
  }),
  changeViewer: route({
    method: 'PATCH',
    path: '/api/v1/viewers/:label',
    access: 'fleet-admin',
    summary: "Change a viewer's role or fleets, keeping its token",
    strict: true,
    params: { label: Segment },
    body: ViewerChange,
    responses: { 200: { description: 'The viewer', schema: Viewer } },
    problems: { 409: `A fleet admin's fleet has ${MAX_VIEWERS_PER_FLEET} viewers` },
  }),
  rotateViewer: route({
    method: 'POST',
    path: '/api/v1/viewers/:label/token',
    access: 'fleet-admin',
    summary: "Replace a viewer's token, reviving it if it was revoked",
    strict: true,
    params: { label: Segment },
    responses: { 200: { description: 'The viewer and its new token', schema: ViewerWithToken } },
    problems: { 409: `It is revoked, and a fleet admin's fleet has ${MAX_VIEWERS_PER_FLEET} viewers` },
  }),
  revokeViewer: route({
    method: 'DELETE',
    path: '/api/v1/viewers/:label',
    access: 'fleet-admin',
    summary: "Revoke a viewer's token and end its streams",
    params: { label: Segment },
    responses: { 204: { description: 'Revoked' } },
  }),
};
