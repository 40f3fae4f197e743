import { Client, ProblemError, UnreachableError } from '@agent-center/client';
import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
import { inAnHour } from '../support/cards.ts';
import { reservePort } from '../support/ports.ts';
import { test } from '../support/scenario.ts';

test('the typed client posts, lists and triages', async ({ agent, inbox, site }) => {
  const sender = new Client({ url: `${site.ingests[0]}/`, token: agent.record.token });
  const reader = new Client({ url: site.apis[0], token: inbox.record.token });

  const { body: card } = await sender.call('POST /api/v1/notifications', {
    body: { ...POST, title: 'A & B' },
  });
  await reader.call('POST /api/v1/notifications/:id/read', { params: { id: card.id } });

  const { body } = await reader.call('GET /api/v1/notifications', { query: { q: 'a & b', tag: undefined } });
  expect(body.items).toMatchObject([{ id: card.id, read_at: expect.any(String) }]);
});

test('it tells a refusal from a server that is not there', async ({ site }) => {
  const me = (url) => new Client({ url }).call('GET /api/v1/me');

  await expect(me(site.apis[0])).rejects.toThrow(ProblemError);
  await expect(me(`http://127.0.0.1:${await reservePort()}`)).rejects.toThrow(UnreachableError);
});

test('an ask is posted, followed, triaged and resolved', async ({ agent, inbox, site }) => {
  const sender = new Client({ url: site.ingests[0], token: agent.record.token });
  const reader = new Client({ url: site.apis.at(-1), token: inbox.record.token });
  const changes = reader.follow();
  expect((await changes.next()).value).toMatchObject({ event: 'counts', data: { total: 0 } });

  const { status, card } = await sender.post({ ...POST, category: 'attention' });
  expect(status).toBe('created');
  for await (const { event, data } of changes) {
    if (event !== 'notification') continue;
    expect(data).toMatchObject({ id: card.id, title: POST.title });
    break;
  }

  expect(await reader.snooze(card, inAnHour())).toMatchObject({ snoozed_until: expect.any(String) });
  expect(await reader.triage(card.id, 'wake')).toMatchObject({ snoozed_until: null });
  expect(await sender.post(POST)).toMatchObject({ status: 'folded', card: { occurrences: 2 } });
  await expect(reader.triage(card, 'archive')).rejects.toMatchObject({ status: 409 });
  expect(await sender.resolve(POST.group_key)).toEqual({ status: 'resolved', id: card.id });
  expect(await sender.resolve(POST.group_key)).toEqual({ status: 'nothing_open' });
});
