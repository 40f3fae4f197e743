import { expect } from 'vitest';
import { ask, blockersOf, hire } from '../support/blockers.ts';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';
import { blockerTimelineOf, kindsOf, notesIn, timelineOf } from '../support/timeline.ts';

const asks = (agent, blocked_on, group_key = blocked_on) =>
  agent.reports(ask(`Stopped: ${group_key}`, { blocked_on, group_key }));
const leavesNote = (person, { id }, text, fields = {}) =>
  person.post(`/blockers/${id}/notes`, { text, ...fields });
const notesOn = async (reader, card) => notesIn(await timelineOf(reader, card));

test('what is done to all of its asks is one entry', async ({ admin, inbox, fleet }) => {
  const agents = await hire(admin, fleet, 3);
  const first = await asks(agents[0], fleet);
  await inbox.triages(first, 'notes', { text: 'While it was alone' });
  for (const agent of agents.slice(1)) await asks(agent, fleet);
  await inbox.post(`/blockers/${first.id}/triage`, { action: 'read' }).expect(200);
  await leavesNote(inbox, first, 'Asked the vendor').expect(201);
  await leavesNote(inbox, first, 'Asked the vendor').expect(200);
  await agents[0].resolves(fleet);

  const entries = await blockerTimelineOf(inbox, first);
  expect(entries).toMatchObject([
    { kind: 'joined', cards: 1, at: first.waiting_since },
    { kind: 'note', on: 'card', card_id: first.id },
    { kind: 'joined', cards: 2, by: null },
    { kind: 'read', cards: 3, by: `viewer:${inbox.record.label}` },
    { kind: 'note', on: 'blocker', text: 'Asked the vendor' },
    { kind: 'resolved', cards: 1, by: `agent:${agents[0].record.slug}` },
  ]);
  expect(await blockersOf(inbox)).toMatchObject([{ notes: 2 }]);
  expect(await blockerTimelineOf(inbox, first, { limit: 1 })).toEqual(entries);
  expect(await blockerTimelineOf(inbox, first, { limit: 2, order: 'newest' })).toEqual(entries.toReversed());
});

test('its notes show on later asks and outlive it, and the next such blocker starts afresh', async ({
  admin,
  inbox,
  fleet,
}) => {
  const [one, two, three] = await hire(admin, fleet, 3);
  const cards = [await asks(one, fleet), await asks(two, fleet)];
  await leavesNote(inbox, cards[0], 'Asked the vendor').expect(201);
  await asks(one, fleet);
  await one.resolves(fleet);
  cards.push(await asks(three, fleet));
  await leavesNote(inbox, cards[1], 'They are on it').expect(201);
  await two.reports({ group_key: fleet, title: 'Going on' });
  await three.resolves(fleet);
  const { cause } = (await inbox.cards({ archived: true }))[0];
  expect(await blockerTimelineOf(inbox, { id: cause })).toEqual([]);
  expectProblem(await inbox.get(`/blockers/${cards[0].id}/timeline`), 404);

  const next = [await asks(one, fleet), await asks(three, fleet)];
  await leavesNote(inbox, next[0], 'Again?').expect(201);

  expect(kindsOf(await timelineOf(inbox, cards[0]))).toEqual(['fired', 'note', 'fired', 'resolved']);
  expect(await notesOn(inbox, cards[1])).toEqual(['Asked the vendor', 'They are on it']);
  expect(kindsOf(await timelineOf(inbox, cards[2]))).toEqual(['note', 'fired', 'note', 'resolved']);
  expect(await notesOn(inbox, next[0])).toEqual(['Again?']);
  expect(await blockerTimelineOf(inbox, next[0])).toMatchObject([
    { kind: 'joined', cards: 2 },
    { text: 'Again?' },
  ]);
});

test('notes follow a merge, and stay with an ask through a split or a detach', async ({
  agent,
  inbox,
  fleet,
}) => {
  const [a, b] = [await asks(agent, fleet, 'a'), await asks(agent, fleet, 'b')];
  const other = await asks(agent, `${fleet}-other`);
  await leavesNote(inbox, a, 'Before').expect(201);
  await inbox.post('/blockers/merge', { ids: [a.id, other.id] }).expect(200);
  await leavesNote(inbox, other, 'Merged').expect(201);
  await inbox.triages(b, 'detach').expect(200);
  await leavesNote(inbox, other, 'Without b').expect(201);

  expect(await blockerTimelineOf(inbox, other)).toMatchObject([
    { kind: 'joined', cards: 2 },
    { text: 'Before' },
    { kind: 'merged', cards: 3 },
    { text: 'Merged' },
    { kind: 'detached', card_id: b.id },
    { text: 'Without b' },
  ]);
  expect(await notesOn(inbox, other)).toEqual(['Before', 'Merged', 'Without b']);
  await inbox.post(`/blockers/${a.id}/split`).expect(200);

  expect(await notesOn(inbox, b)).toEqual(['Before', 'Merged']);
  expect(kindsOf(await timelineOf(inbox, other))).toEqual(['fired', 'merged', 'note', 'note', 'split']);
});

test('across fleets, a note reaches only those where its writer responds', async ({
  admin,
  inbox,
  fleet,
}) => {
  const theirs = `${fleet}-2`;
  const [[us], [them], neighbour, watcher] = await Promise.all([
    hire(admin, fleet, 1),
    hire(admin, theirs, 1),
    admin.addViewer({ fleets: [theirs] }),
    admin.addViewer({ roles: { [fleet]: 'reader', [theirs]: 'responder' } }),
  ]);
  const [ours, their] = [await asks(us, fleet, 'a'), await asks(them, fleet, 'a')];
  await Promise.all([asks(us, fleet, 'b'), asks(them, fleet, 'b')]);

  await leavesNote(inbox, ours, 'Ours').expect(201);
  await inbox.post(`/blockers/${ours.id}/triage`, { action: 'read' }).expect(200);
  await leavesNote(watcher, ours, 'Theirs').expect(201);
  await leavesNote(admin, ours, 'For all').expect(201);
  await leavesNote(admin, ours, 'For us', { fleet }).expect(201);

  expectProblem(await leavesNote(watcher, ours, 'No', { fleet }), 403);
  expectProblem(await leavesNote(neighbour, their, 'No', { fleet }), 404);
  expect(await notesOn(inbox, ours)).toEqual(['Ours', 'For all', 'For us']);
  expect(await notesOn(neighbour, their)).toEqual(['Theirs', 'For all']);
  expect(await blockersOf(neighbour)).toMatchObject([{ notes: 2 }]);
  const seenByThem = await blockerTimelineOf(neighbour, their);
  expect(seenByThem).toMatchObject([{ kind: 'joined', cards: 2 }, { text: 'Theirs' }, { text: 'For all' }]);
  expect(await blockerTimelineOf(admin, ours, { fleet: theirs })).toEqual(seenByThem);
  expect(notesIn(await blockerTimelineOf(admin, ours))).toEqual(['Ours', 'Theirs', 'For all', 'For us']);
});

test('each change of owner is one entry, and an ask that joins later says whose it became', async ({
  admin,
  agent,
  inbox,
  fleet,
}) => {
  const bob = await admin.addViewer({ fleets: [fleet] });
  const [alices, bobs] = [inbox, bob].map(({ record }) => `viewer:${record.label}`);
  const first = await asks(agent, fleet, 'a');
  await asks(agent, fleet, 'b');
  await inbox.triages(first, 'take').expect(200);
  const later = await asks(agent, fleet, 'c');
  await bob.triages(first, 'take', { take_over: true }).expect(200);
  await bob.triages(first, 'assign', { to: alices }).expect(200);
  await inbox.triages(first, 'release').expect(200);

  const withoutPings = (entries) => entries.filter(({ kind }) => !kind.startsWith('ping'));
  const changes = [
    { kind: 'taken', by: bobs, from: alices },
    { kind: 'assigned', by: bobs, to: alices },
    { kind: 'released', by: alices, from: alices },
  ];
  expect(withoutPings(await timelineOf(inbox, later))).toMatchObject([
    { kind: 'fired' },
    { kind: 'inherited', to: alices, by: null },
    ...changes,
  ]);
  expect(withoutPings(await blockerTimelineOf(inbox, first))).toMatchObject([
    { kind: 'joined', cards: 2 },
    { kind: 'taken', by: alices, cards: 2 },
    { kind: 'joined', cards: 1 },
    ...changes.map((change) => ({ ...change, cards: 3 })),
  ]);
});

test('a split that leads back to an earlier merge is told as a split', async ({ agent, inbox, fleet }) => {
  const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((name) => asks(agent, `${fleet}-${name}`)));
  for (const other of [b, c]) await inbox.post('/blockers/merge', { ids: [a.id, other.id] }).expect(200);
  await inbox.post(`/blockers/${a.id}/split`).expect(200);

  const by = `viewer:${inbox.record.label}`;
  expect((await timelineOf(inbox, b)).slice(1)).toMatchObject(
    ['merged', 'merged', 'split'].map((kind) => ({ kind, by })),
  );
});
