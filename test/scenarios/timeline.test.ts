import { Client } from '@agent-center/client';
import { MAX_NOTE_LENGTH, MAX_NOTES, TimelineEntry } from '@agent-center/contracts';
import { expect, onTestFinished } from 'vitest';
import { inAnHour } from '../support/cards.ts';
import { query } from '../support/postgres.ts';
import { expectProblem } from '../support/problem.ts';
import { startReceiver } from '../support/receiver.ts';
import { test } from '../support/scenario.ts';
import { endSnoozes } from '../support/snoozes.ts';
import { pipeInto } from '../support/terminal.ts';
import { kindsOf, notesIn, timelineOf } from '../support/timeline.ts';

const storedFor = (site, card) =>
  query(site.databaseUrl, 'SELECT kind FROM timeline_entries WHERE card_id = $1', [card.id]);

test('it says who did what, and is the same in pages of any size and in either order', async ({
  admin,
  agent,
  inbox,
}) => {
  const [alice, bot] = [`viewer:${inbox.record.label}`, `agent:${agent.record.slug}`];
  const card = await agent.reports({ category: 'attention' });
  await agent.postsBatch(
    [1, 2].map(() => ({ type: 'a', title: 'Again', group_key: 'backup', category: 'attention' })),
  );
  await inbox.triages(card, 'read').expect(200);
  const { body: note } = await inbox.triages(card, 'notes', { text: 'Looking' }).expect(201);
  const until = inAnHour();
  await admin.triages(card, 'snooze', { until }).expect(200);
  await agent.reports({ category: 'attention' });
  const { body } = await inbox.post('/notifications/bulk', {
    action: 'archive',
    ids: [card.id],
    undoable: true,
  });
  await inbox.post('/notifications/bulk', { action: 'undo', undo: body.undo }).expect(200);
  await agent.resolves().expect(200);

  const entries = await timelineOf(inbox, card);
  expect(entries).toMatchObject([
    { kind: 'fired', by: bot, count: 3, number: 1, at: card.first_seen_at },
    { kind: 'read', by: alice },
    note,
    { kind: 'snoozed', by: 'admin', until },
    { kind: 'fired', count: 1, number: 4 },
    { kind: 'archived', by: alice },
    { kind: 'unarchived', by: alice, undo: true },
    { kind: 'resolved', by: bot },
  ]);
  expect(TimelineEntry.array().parse(entries)).toEqual(entries);
  for (const limit of [1, 3]) {
    expect(await timelineOf(inbox, card, { limit })).toEqual(entries);
    expect(await timelineOf(inbox, card, { limit, order: 'newest' })).toEqual(entries.toReversed());
  }
});

test('fires and a resolve store no entry, and the resolve stays when the card is restored', async ({
  agent,
  inbox,
  site,
}) => {
  const card = await agent.reports({ category: 'attention' });
  await agent.reports({ category: 'attention' });
  await agent.resolves();
  const resolved = await timelineOf(inbox, card);
  expect(kindsOf(resolved)).toEqual(['fired', 'resolved']);
  expect(await storedFor(site, card)).toEqual([]);

  await inbox.triages(card, 'unarchive').expect(200);

  expect(await timelineOf(inbox, card)).toMatchObject([...resolved, { kind: 'unarchived' }]);
});

test('what comes between two pages is neither repeated nor skipped', async ({ agent, inbox }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'read');
  await agent.reports();
  const path = `/notifications/${card.id}/timeline`;
  const { body: first } = await inbox.get(path, { order: 'newest', limit: 1 });
  await inbox.triages(card, 'notes', { text: 'Later' });
  await agent.reports();

  const { body: rest } = await inbox.get(path, { order: 'newest', cursor: first.next_cursor });

  expect(rest.items).toMatchObject([{ kind: 'read' }, { kind: 'fired', number: 1, count: 1 }]);
  expectProblem(await inbox.get(path, { cursor: first.next_cursor }), 400);
});

test('a rule is recorded once for all its repeats, as are its end and that of a snooze', async ({
  agent,
  inbox,
  site,
  fleet,
}) => {
  const { body: rule } = await inbox
    .post('/rules', { name: 'Hush', match: { fleet }, action: 'mute' })
    .expect(201);
  const card = await agent.reports({ category: 'attention' });
  await agent.reports({ category: 'attention' });
  await inbox.delete(`/rules/${rule.id}`);
  await expect.poll(async () => kindsOf(await timelineOf(inbox, card))).toContain('mute_ended');
  await inbox.triages(card, 'snooze', { until: inAnHour() });
  await endSnoozes(site, fleet);

  await expect
    .poll(() => timelineOf(inbox, card))
    .toMatchObject([
      { kind: 'fired', count: 1 },
      { kind: 'rule', by: 'rule:Hush', rule: { id: rule.id, action: 'mute' } },
      { kind: 'fired', count: 1 },
      { kind: 'mute_ended', by: null },
      { kind: 'snoozed' },
      { kind: 'snooze_ended', by: null },
    ]);
});

test('a card that an older release changed tells what its fields say', async ({ agent, inbox, site }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'read');
  const forget = () => query(site.databaseUrl, 'DELETE FROM timeline_entries WHERE card_id = $1', [card.id]);
  const by = `viewer:${inbox.record.label}`;
  await forget();
  expect(await timelineOf(inbox, card)).toMatchObject([{ kind: 'fired' }, { kind: 'read', by }]);

  await inbox.triages(card, 'archive');
  await forget();
  expect(await timelineOf(inbox, card)).toMatchObject([
    { kind: 'fired' },
    { kind: 'read', by: null },
    { kind: 'archived', by },
  ]);
});

test('a note is counted and streamed, a retry does not double it, and its agent sees nothing', async ({
  admin,
  agent,
  inbox,
}) => {
  const card = await agent.reports({ category: 'attention' });
  const stream = await inbox.stream();

  const replies = await Promise.all(
    ['Rotating\nthe key', ' Rotating\r\nthe key\n'].map((text) => inbox.triages(card, 'notes', { text })),
  );
  await admin.triages(card, 'notes', { text: 'Rotating\nthe key' }).expect(201);

  expect(replies.map(({ status }) => status).sort()).toEqual([200, 201]);
  expect(replies[0].body).toEqual(replies[1].body);
  await expect
    .poll(() => stream.of('notification').at(-1))
    .toMatchObject({ notes: 2, read_at: null, triaged_by: null });
  const seenByAgent = [await agent.posts({ category: 'attention' }), await agent.get('/me/notifications')];
  for (const { text } of seenByAgent) expect(text).not.toMatch(/notes|Rotating/);
  expect((await agent.get('/me/notifications', { q: 'Rotating' })).body.items).toEqual([]);
  stream.close();
});

test('a note needs text, the role, and room', async ({ admin, agent, inbox, fleet, site }) => {
  const card = await agent.reports();
  const [reader, stranger] = await Promise.all([
    admin.addViewer({ roles: { [fleet]: 'reader', elsewhere: 'responder' } }),
    admin.addViewer({ fleets: ['elsewhere'] }),
  ]);
  await inbox.triages(card, 'notes', { text: 'x'.repeat(MAX_NOTE_LENGTH) }).expect(201);

  for (const text of [' \n', 'x'.repeat(MAX_NOTE_LENGTH + 1)])
    expectProblem(await inbox.triages(card, 'notes', { text }), 422, 'text');
  expectProblem(await reader.triages(card, 'notes', { text: 'Hi' }), 403);
  expectProblem(await stranger.triages(card, 'notes', { text: 'Hi' }), 404);
  expectProblem(await stranger.get(`/notifications/${card.id}/timeline`), 404);
  expect(notesIn(await timelineOf(reader, card))).toHaveLength(1);
  await query(site.databaseUrl, 'UPDATE cards SET notes = $2 WHERE id = $1', [card.id, MAX_NOTES]);
  expectProblem(await inbox.triages(card, 'notes', { text: 'Hi' }), 409);
});

test('a ping changes no card, and a stream that asks for timelines is told of it', async ({
  admin,
  agent,
  inbox,
  site,
  fleet,
}) => {
  const [following, events] = [new AbortController(), []];
  onTestFinished(() => following.abort());
  const client = new Client({ url: site.apis[0], token: inbox.record.token });
  void (async () => {
    for await (const { event, data } of client.follow({ timelines: true, signal: following.signal }))
      if (event === 'timelines') events.push(data);
  })();
  await expect.poll(() => events).toHaveLength(1);
  const { url } = await startReceiver();
  const { body } = await admin
    .post('/destinations', { kind: 'webhook', name: fleet, url, match: { fleet } })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));

  const card = await agent.reports({ category: 'attention' });

  await expect.poll(() => events, { timeout: 20_000 }).toEqual([{ noted: [] }, { noted: [] }]);
  expect(await timelineOf(inbox, card)).toMatchObject([{ kind: 'fired' }, { kind: 'pinged', to: fleet }]);
  expect(await inbox.cards()).toMatchObject([{ version: card.version }]);
});

test('the commands leave a note and print a timeline, in which no note can pass for an entry', async ({
  agent,
  inbox,
  site,
}) => {
  const env = { AGENT_CENTER_URL: site.apis[0], AGENT_CENTER_VIEWER_TOKEN: inbox.record.token, TZ: 'UTC' };
  const { id } = await agent.reports();
  const forged = '2031-05-04 09:00:00  admin took it';

  const left = await pipeInto(['note', id, '-'], env, `On it\x1b[2J\r\n${forged}\n`);
  const { stdout } = await pipeInto(['timeline', id], env);

  expect(left).toEqual({ code: 0, stdout: `Your note is on card ${id}.\n`, stderr: '' });
  expect(stdout.replace(/^[\d-]+ [\d:]+ {2}/gm, '').split('\n')).toEqual([
    `${agent.record.slug} posted it`,
    `${inbox.record.label} left a note`,
    `${' '.repeat(23)}On it`,
    `${' '.repeat(23)}${forged}`,
    '',
  ]);
});
