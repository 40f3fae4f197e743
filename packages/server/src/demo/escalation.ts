import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Lifecycle } from '../serve/lifecycle.ts';
import type { DemoClients } from './clients.ts';

export const RECEIVER_HOST = '127.0.0.1';

const STEPS = [
  { after: '0s', destination: 'Team chat' },
  { after: '15m', destination: 'On-call pager' },
  { after: '1h', destination: 'Second on-call pager' },
];

/** The demo's destinations all lead here, so that no ping leaves the machine. */
async function startReceiver(lifecycle: Lifecycle): Promise<string> {
  const server = createServer((req, res) => req.resume().on('end', () => res.end()));
  await once(server.listen(0, RECEIVER_HOST), 'listening');
  lifecycle.defer(() => void server.close());
  return `http://${RECEIVER_HOST}:${(server.address() as AddressInfo).port}/`;
}

export async function addEscalation({ operator }: DemoClients, lifecycle: Lifecycle): Promise<void> {
  const url = await startReceiver(lifecycle);
  for (const { destination: name } of STEPS)
    await operator.call('POST /api/v1/destinations', {
      body: { kind: 'webhook', name, url, escalations_only: true },
    });
  await operator.call('POST /api/v1/escalations', {
    body: { name: 'Important asks', min_priority: 'high', steps: STEPS, repeat: '1h' },
  });
}
