import type { Client } from '@agent-center/client';
import type { Card } from '@agent-center/contracts';
import type { DemoClients } from './clients.ts';

/** Adds a viewer, and gives a client that acts as it. */
async function addViewer(
  clients: DemoClients,
  body: { label: string; role?: 'reader' | 'fleet_admin'; fleets?: string[] },
): Promise<Client> {
  const { token } = (await clients.operator.call('POST /api/v1/viewers', { body })).body;
  return clients.withToken(token);
}

async function findAsk({ operator }: DemoClients, agent: string): Promise<Pick<Card, 'id'>> {
  const query = { agent, category: 'attention', limit: 1 } as const;
  const [ask] = (await operator.call('GET /api/v1/notifications', { query })).body.items;
  if (!ask) throw new Error(`The demo's agent ${agent} has no open ask.`);
  return { id: ask.id };
}

/** Viewers of each role take some of the open asks, leave notes on them, and hand one to the visitor. */
export async function shareOutAsks(clients: DemoClients): Promise<void> {
  await addViewer(clients, { label: 'Office wall display', role: 'reader' });
  const finance = await addViewer(clients, { label: 'Finance team', fleets: ['payments'] });
  const onCall = await addViewer(clients, { label: 'On-call engineer' });
  const lead = await addViewer(clients, {
    label: 'Platform lead',
    role: 'fleet_admin',
    fleets: ['platform'],
  });
  const note = (by: Client, params: Pick<Card, 'id'>, text: string): Promise<unknown> =>
    by.call('POST /api/v1/notifications/:id/notes', { params, body: { text } });

  const backup = await findAsk(clients, 'backup-keeper');
  await onCall.call('POST /api/v1/notifications/:id/take', { params: backup });
  await note(onCall, backup, 'Only a lead can issue a storage key, so I am handing this over.');
  await onCall.call('POST /api/v1/notifications/:id/assign', {
    params: backup,
    body: { to: 'Platform lead' },
  });
  await note(lead, backup, 'The new key is requested. It will be in the vault within the hour.');

  const refund = await findAsk(clients, 'refund-desk');
  await finance.call('POST /api/v1/notifications/:id/take', { params: refund });
  await note(finance, refund, 'The carrier has paid our claim. It only needs a second approval.');
  await finance.call('POST /api/v1/notifications/:id/assign', { params: refund, body: { to: 'admin' } });

  const blocker = await findAsk(clients, 'eval-runner');
  await onCall.call('POST /api/v1/blockers/:id/take', { params: blocker });
  await onCall.call('POST /api/v1/blockers/:id/notes', {
    params: blocker,
    body: { text: "The registry's robot token expired overnight. I am replacing it in every fleet." },
  });
}
