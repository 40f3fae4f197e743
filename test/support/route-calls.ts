import { type Route, routes } from '@agent-center/contracts';
import { type Admin, POST } from './actors.ts';
import { inAnHour } from './cards.ts';
import { unique } from './scratch.ts';

export const declaredRoutes = Object.entries<Route>(routes).map(([name, route]) => ({
  name,
  route,
  operation: `${route.method} ${route.path}`,
}));

export interface RouteCall {
  params?: Record<string, string>;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  /** As it goes on the wire. */
  body?: string | Buffer;
}

const BODIES = {
  post: () => POST,
  postBatch: () => ({ items: [POST, {}] }),
  resolve: () => ({ group_key: POST.group_key }),
  snooze: () => ({ until: inAnHour() }),
  bulk: (card) => ({ action: 'read', ids: [card.id] }),
  addAgent: () => ({ name: unique('agent') }),
  addViewer: () => ({ label: unique('viewer') }),
  changeViewer: () => ({ role: 'reader' }),
  assign: () => ({ to: 'me' }),
  assignBlocker: () => ({ to: 'me' }),
  addNote: () => ({ text: 'On it' }),
  addBlockerNote: () => ({ text: 'On it' }),
  markSeen: (card) => ({ cards: [{ id: card.id, occurrences: 1 }] }),
  addEscalation: () => ({
    name: unique('escalation'),
    match: { tag: 'unused' },
    steps: [{ after: '1h', person: 'me' }],
  }),
  changeRule: () => ({ locked: true }),
  signIn: (_card, { password }) => ({ password }),
  setDeadline: () => ({ expect_again_in: '25h' }),
  addRule: () => ({
    match: { tag: 'unused' },
    action: 'set_priority',
    priority: 'normal',
    until: inAnHour(),
  }),
  previewRule: () => ({ match: { type: '*' } }),
  triageBlocker: () => ({ action: 'read' }),
  emit: () => ({ channel: 'examples', message: 'Hello' }),
  emitBatch: () => ({ items: [{ channel: 'examples', message: 'Hello' }, {}] }),
  addInstruction: () => ({ text: 'Be brief' }),
  setEscalation: () => ({ severity: 'crit' }),
  receive: () => ({ key: 'wake' }),
  mcp: () => ({ jsonrpc: '2.0', id: 1, method: 'ping' }),
};

/** A call on things made for it, in `fleet`. For a route that is not known here it is `{}` on an unknown id. */
export async function exampleCall(admin: Admin, fleet: string, name: string, route: Route) {
  const needsCard = route.path.includes('/notifications/:id') || ['bulk', 'markSeen'].includes(name);
  const agent = (needsCard || route.path.includes('/agents/:slug')) && (await admin.addAgent({ fleet }));
  const card =
    needsCard && (await agent.reports({ category: 'attention', title: `Approve ${agent.record.slug}` }));
  const params = Object.fromEntries(
    Object.keys(route.params ?? {}).map((param) => [param, crypto.randomUUID()]),
  );
  if (route.path.includes('/notifications/:id')) params.id = card.id;
  if (params.channel) params.channel = 'examples';
  if (route.path.includes('/agents/:slug')) params.slug = agent.record.slug;
  if (route.path.includes('/viewers/:label')) params.label = (await admin.addViewer()).record.label;
  return { params, body: route.body && JSON.stringify(BODIES[name]?.(card, admin.site) ?? {}) };
}

export async function callRoute(url: string, route: Route, { params, query, headers, body }: RouteCall) {
  const path = route.path.replace(/:(\w+)/g, (_, name) => encodeURIComponent(params[name]));
  const reply = await fetch(`${url}${path}?${new URLSearchParams(query)}`, {
    method: route.method,
    headers,
    body,
    redirect: 'manual',
  });
  const type = reply.headers.get('content-type') ?? '';
  const text = type.startsWith('text/event-stream')
    ? await reply.body.cancel().then(() => '')
    : await reply.text();
  return {
    status: reply.status,
    headers: Object.fromEntries(reply.headers),
    text,
    body: /^application\/(\w+\+)?json/.test(type) ? JSON.parse(text) : text,
  };
}
