import { expect } from 'vitest';
import { test } from '../support/scenario.ts';

const bulk = async (reader, body) => (await reader.post('/notifications/bulk', body).expect(200)).body;
const marks = ({ id, read_at, snoozed_until, archived_at, regressed_at }) => ({
  id,
  read_at,
  snoozed_until,
  archived_at,
  regressed_at,
});

test('undo puts back all that an archive replaced', async ({ agent, inbox }) => {
  const card = await agent.reports();
  await inbox.triages(card, 'read');
  await agent.reports();
  const { body: before } = await inbox.triages(card, 'snooze', { until: '2099-01-01T00:00:00Z' });

  const { undo } = await bulk(inbox, { action: 'archive', filter: { snoozed: true }, undoable: true });
  const { items } = await bulk(inbox, { action: 'undo', undo });

  expect(before.regressed_at).not.toBeNull();
  expect(items.map(marks)).toEqual([marks(before)]);
  expect((await inbox.facets()).states).toEqual({ open: 0, snoozed: 1, archived: 0 });
});

test('undo skips a card that has changed, one whose group is open again, and those of other fleets', async ({
  agent,
  inbox,
  admin,
  fleet,
}) => {
  const [changed] = [await agent.reports({ group_key: 'a' }), await agent.reports({ group_key: 'b' })];
  await agent.reports({ group_key: 'c' });
  const { undo } = await bulk(inbox, { action: 'archive', filter: {}, undoable: true });
  await inbox.triages(changed, 'unread');
  await agent.reports({ group_key: 'b' });
  const outsider = await admin.addViewer({ fleets: [`${fleet}-other`] });

  expect(await bulk(outsider, { action: 'undo', undo })).toEqual({ changed: 0, skipped: 3, items: [] });
  expect(await bulk(inbox, { action: 'undo', undo })).toMatchObject({ changed: 1, skipped: 2 });
  expect(await inbox.cards()).toMatchObject([{ group_key: 'b' }, { group_key: 'c' }]);
});

test('with a filter, a card in seen is judged by its count and the rest by version', async ({
  agent,
  inbox,
}) => {
  const { version } = await agent.reports({ group_key: 'old' });
  const seen = await agent.reports({ group_key: 'seen' });
  await agent.reports({ group_key: 'unseen' });

  expect(await bulk(inbox, { action: 'archive', filter: {}, version, seen: { [seen.id]: 1 } })).toEqual({
    changed: 2,
    skipped: 1,
  });
  expect(await inbox.cards()).toMatchObject([{ group_key: 'unseen' }]);
});

test('an undo that is missing, misplaced or edited is refused', async ({ agent, inbox }) => {
  const { id } = await agent.reports();
  const { undo } = await bulk(inbox, { action: 'read', ids: [id], undoable: true });
  for (const body of [
    { action: 'undo' },
    { action: 'read', ids: [id], undo },
    { action: 'undo', undo: [{ ...undo[0], read_at: '0000-01-01T00:00:00.000Z' }] },
  ]) {
    const { body: problem } = await inbox.post('/notifications/bulk', body).expect(422);
    expect(problem.errors[0].loc).toMatch(/^undo/);
  }
});

const undoable = async (reader, action, { id }, fields = {}) =>
  (await bulk(reader, { action, ids: [id], undoable: true, ...fields })).undo;
const UNTIL = { until: '2099-01-01T00:00:00Z' };

test('several actions on one card are undone in turn, each only once', async ({ agent, inbox }) => {
  await agent.reports();
  const [card] = await inbox.cards();
  const steps = [];
  for (const action of ['read', 'snooze', 'unread', 'wake', 'archive', 'unarchive'])
    steps.unshift(await undoable(inbox, action, card, UNTIL));

  for (const undo of steps) {
    expect(await bulk(inbox, { action: 'undo', undo })).toMatchObject({ changed: 1, skipped: 0 });
    expect(await bulk(inbox, { action: 'undo', undo })).toMatchObject({ changed: 0 });
  }
  expect((await inbox.cards()).map(marks)).toEqual([marks(card)]);
});

test('a snooze is undone after the card was read, but not after it fired or was resolved', async ({
  agent,
  inbox,
}) => {
  const undo = [];
  for (const group_key of ['read', 'fired', 'resolved']) {
    const card = await agent.reports({ group_key });
    await inbox.triages(card, 'read');
    await agent.reports({ group_key });
    undo.push(...(await undoable(inbox, 'snooze', card, UNTIL)));
    await inbox.triages(card, 'read');
  }
  await inbox.triages(await agent.reports({ group_key: 'fired' }), 'snooze', UNTIL);
  await agent.resolves('resolved').expect(200);

  const withoutChecksums = undo.map(({ checksum, ...entry }) => entry);
  expect(await bulk(inbox, { action: 'undo', undo: withoutChecksums })).toMatchObject({ changed: 0 });
  expect(await bulk(inbox, { action: 'undo', undo })).toMatchObject({ changed: 1, skipped: 2 });
  expect(await inbox.cards()).toMatchObject([
    { group_key: 'read', read_at: null, regressed_at: expect.any(String) },
  ]);
});

test('a filter leaves out the ids and causes that it excepts, and does not count them as skipped', async ({
  agent,
  inbox,
  fleet,
}) => {
  const kept = await agent.reports({ group_key: 'kept' });
  await agent.reports({ group_key: 'other' });
  for (const group_key of ['a', 'b'])
    await agent.reports({ group_key, category: 'attention', blocked_on: `vault of ${fleet}` });
  const [{ cause }] = await inbox.cards();

  const filter = { except_ids: [Number(kept.id)], except_causes: [cause] };
  expect(await bulk(inbox, { action: 'archive', filter })).toEqual({ changed: 1, skipped: 0 });
  expect(await inbox.cards({ archived: true })).toMatchObject([{ group_key: 'other' }]);
  const allExcepted = { ...filter, except_ids: (await inbox.cards()).map(({ id }) => id) };
  expect(await bulk(inbox, { action: 'archive', filter: allExcepted })).toEqual({ changed: 0, skipped: 0 });
});
