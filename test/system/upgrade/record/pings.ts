import { createECDH, randomBytes } from 'node:crypto';
import type { StubServer } from '../stub-server.ts';
import { postOf } from './cards.ts';
import type { Recorder } from './recorder.ts';

/** The webhook that is down while the release runs, so that a ping to it stays queued. */
export const UNAVAILABLE = '/unavailable';

const keysOfBrowser = (): object => ({
  p256dh: createECDH('prime256v1').generateKeys('base64url'),
  auth: randomBytes(16).toString('base64url'),
});

async function destinationNamed(release: Recorder, name: string): Promise<string> {
  const { items } = await release.call('admin', 'GET /destinations');
  return items.find((destination: { name: string }) => destination.name === name).id;
}

async function pingBlocker(release: Recorder, url: string): Promise<void> {
  const { id } = await release.call('admin', 'POST /destinations', {
    kind: 'webhook',
    url,
    match: { tag: 'vpn' },
  });
  const items = ['one', 'two'].map((key) =>
    postOf(key, { category: 'attention', blocked_on: 'VPN', tags: ['vpn'] }),
  );
  await release.call('reviewer', 'POST /ingest/notifications', { items });
  await release.until('admin', `GET /destinations/${id}/pings`, { items: [{ status: 'sent', cards: 2 }] });
}

/** A card that was read, and pings again because its snooze ran out. */
async function pingReminder(release: Recorder, url: string): Promise<void> {
  const match = { tag: 'reminder' };
  const { id } = await release.call('admin', 'POST /destinations', { kind: 'webhook', url, match });
  const [log, sent] = [`GET /destinations/${id}/pings`, { status: 'sent' }];
  const card = await release.call(
    'reviewer',
    'POST /notifications',
    postOf('reminded', { tags: ['reminder'] }),
  );
  await release.until('admin', log, { items: [sent] });
  const { read_at } = await release.call('admin', `POST /notifications/${card.id}/read`);
  // The release's clock is shifted, so the time comes from its answer.
  const until = new Date(Date.parse(read_at) + 2000).toISOString();
  await release.call('admin', `POST /notifications/${card.id}/snooze`, { until });
  await release.until('admin', log, { items: [sent, sent] });
}

/** Destinations of every kind, devices, and pings that were sent, failed, wait for a retry or are held back. */
export async function addPings(release: Recorder, receiver: StubServer): Promise<void> {
  Object.assign(receiver.statuses, { [UNAVAILABLE]: 503, '/gone': 410 });
  const match = { tag: 'ping' };
  const urlOf = (name: string): string => `http://${receiver.host}/${name}`;
  const destinations = [
    { name: 'slack', kind: 'slack', status: 'sent', min_priority: 'high' },
    { name: 'ntfy', kind: 'ntfy', status: 'sent', token: 'tk_recording' },
    { name: 'webhook', kind: 'webhook', status: 'sent' },
    { name: 'gone', kind: 'webhook', status: 'failed' },
    { name: 'unavailable', kind: 'webhook', status: 'pending' },
  ];
  for (const { status, ...fields } of destinations)
    await release.call('admin', 'POST /destinations', { ...fields, url: urlOf(fields.name), match });

  const quiet_hours = { from: '06:00', to: '18:00', time_zone: 'Europe/Lisbon' };
  const devices = {
    admin: {},
    'payments-viewer': { name: 'Tablet' },
    'on-call': { name: 'Phone', quiet_hours },
  };
  for (const [owner, fields] of Object.entries(devices))
    await release.call(owner, 'POST /devices', {
      endpoint: urlOf(`push/${owner}`),
      keys: keysOfBrowser(),
      match,
      ...fields,
    });

  const ask = postOf('pinged', { category: 'attention', priority: 'urgent', tags: ['ping'] });
  await release.call('reviewer', 'POST /notifications', ask);
  for (const { name, status } of destinations)
    await release.until('admin', `GET /destinations/${await destinationNamed(release, name)}/pings`, {
      items: [{ status, attempts: 1 }],
    });
  await pingBlocker(release, urlOf('blockers'));
  await pingReminder(release, urlOf('reminders'));
}

export async function notePingReads(release: Recorder): Promise<void> {
  for (const { id, name } of (await release.note('admin', 'GET /destinations')).items) {
    // The pending ping is tried again as soon as a server starts, so it is read with the queue's outcomes.
    if (name !== 'unavailable') await release.note('admin', `GET /destinations/${id}/pings`);
  }
  for (const owner of ['admin', 'payments-viewer', 'on-call']) await release.note(owner, 'GET /devices');
}

export async function notePingWrites(release: Recorder): Promise<void> {
  const noting = { shows: 'the stored address and keys still work', only: ['status'] };
  await release.note(
    'admin',
    `POST /destinations/${await destinationNamed(release, 'webhook')}/test`,
    noting,
  );
  const { items } = await release.call('admin', 'GET /devices');
  await release.note('admin', `POST /devices/${items[0].id}/test`, noting);
}

export async function noteQueuedPing(release: Recorder): Promise<void> {
  const request = `GET /destinations/${await destinationNamed(release, 'unavailable')}/pings`;
  await release.until('admin', request, { items: [{ status: 'sent' }] }, 'the queued ping is sent');
  await release.note('admin', request);
}
