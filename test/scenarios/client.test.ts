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

test('a blocker is listed, corrected and triaged', async ({ agent, fleet, inbox, site }) => {
  const sender = new Client({ url: site.ingests[0], token: agent.record.token });
  const reader = new Client({ url: site.apis.at(-1), token: inbox.record.token });
  const ask = async (title, blocked_on?) =>
    (await sender.post({ type: 'input.needed', category: 'attention', group_key: title, title, blocked_on }))
      .card;
  const [push, pull, lone] = [await ask('Push', fleet), await ask('Pull', fleet), await ask('Which region?')];

  const { items, total } = await reader.blockers();
  expect([items, total]).toMatchObject([[{ id: push.id, reason: 'named', cards: 2 }], 1]);
  expect(await reader.blocker(pull.id, { fleet })).toEqual(items[0]);
  const ids = [];
  for await (const { id } of reader.blockerCards(items[0], { limit: 1 })) ids.push(id);
  expect(ids).toEqual([push.id, pull.id]);

  await reader.detach(pull);
  expect((await reader.blockers()).total).toBe(0);
  await reader.attach(pull.id);
  const merged = await reader.mergeBlockers([push, lone.id]);
  expect(merged).toMatchObject({ reason: 'merged', cards: 3 });
  expect(await reader.splitBlocker(merged)).toEqual({ changed: 3 });

  const seen = await reader.blocker(push.id);
  const late = await ask('Fetch', fleet);
  expect(await reader.triageBlocker(seen, { action: 'archive' })).toMatchObject({ changed: 2 });
  expect(await inbox.cards()).toMatchObject([{ id: late.id }, { id: lone.id }]);
});
