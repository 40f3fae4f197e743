import { onTestFinished } from 'vitest';
import { startReceiver } from './receiver.ts';
import { unique } from './scratch.ts';

/** A webhook of this fleet that gets nothing but steps, until the test ends. */
export async function stepReceiver(admin, fleet: string, name = unique('hook')) {
  const receiver = await startReceiver();
  const { body } = await admin
    .post('/destinations', {
      kind: 'webhook',
      url: receiver.url,
      name,
      match: { fleet },
      escalations_only: true,
    })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  /** A crash can have one ping delivered twice, so each is counted once, by its id. */
  const pings = () => [
    ...new Map(
      receiver.requests.map(({ headers, body }) => [headers['webhook-id'], JSON.parse(body.toString()).data]),
    ).values(),
  ];
  return { id: body.id as string, name, pings, titles: () => pings().map(({ title }) => title) };
}

/** Adds an escalation until the test ends. */
export async function escalate(admin, fields: object) {
  const { status, body, text } = await admin.post('/escalations', fields);
  if (status !== 201) throw new Error(`An escalation got ${status}: ${text}`);
  onTestFinished(async () => void (await admin.delete(`/escalations/${body.id}`)));
  return body;
}

export const cardOf = async (reader, { id }) => (await reader.get(`/notifications/${id}`).expect(200)).body;
