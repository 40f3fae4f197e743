import { Client, ProblemError, UnreachableError } from '@agent-center/client';
import { expect } from 'vitest';
import { POST } from '../support/actors.ts';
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
