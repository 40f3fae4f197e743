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
