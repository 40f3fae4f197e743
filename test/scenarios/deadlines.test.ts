import { expect } from 'vitest';
import { expectProblem } from '../support/problem.ts';
import { test } from '../support/scenario.ts';

const alarmsOf =
  (reader, query = {}) =>
  () =>
    reader.cards({ type: 'agent.silent', ...query });

/** Once this agent's alarm is up, every earlier deadline has been judged. */
async function awaitLaterAlarm(admin, fleet, inbox) {
  const { record } = await admin.addAgent({ fleet, expect_again_in: 2 });
  await expect.poll(alarmsOf(inbox, { agent: record.slug })).toHaveLength(1);
}

test('a group that misses its deadline raises one ask, which its next fire clears', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const card = await agent.reports({ expect_again_in: '1s' });
  expect(Date.parse(card.expected_by) - Date.parse(card.last_seen_at)).toBe(1000);
  const alarms = alarmsOf(inbox, { agent: agent.record.slug });
  await expect.poll(alarms).toHaveLength(1);
  await agent.reports({ group_key: 'another' });
  await awaitLaterAlarm(admin, fleet, inbox);
  expect(await alarms()).toMatchObject([
    { category: 'attention', title: 'Went silent: backup', occurrences: 1 },
  ]);

  const [{ id }] = await alarms();
  expect((await inbox.get(`/notifications/${id}`)).body.metadata.card_id).toBe(card.id);

  await agent.reports({ expect_again_in: 90_000 });

  expect(await alarms()).toEqual([]);
});

test.for(['resolve', 'archive', 'a plain fire'])(
  '%s ends the deadline, and clears an alarm',
  async (how, { admin, fleet, agent, inbox }) => {
    const ways = {
      resolve: (card) => agent.resolves(card.group_key),
      archive: (card) => inbox.triages(card, 'archive'),
      'a plain fire': (card) => agent.posts({ group_key: card.group_key }),
    };
    const end = (card) => ways[how](card).expect(200);
    const alarms = alarmsOf(inbox, { agent: agent.record.slug });
    const late = await agent.reports({ group_key: 'late', expect_again_in: 1 });
    const early = await agent.reports({ group_key: 'early', expect_again_in: '1h' });

    await end(early);
    expect((await inbox.get(`/notifications/${early.id}`)).body.expected_by).toBeNull();
    await expect.poll(alarms).toHaveLength(1);
    await end(late);
    expect(await alarms()).toEqual([]);
    expect(await admin.cards({ fleet, type: 'agent.silent', archived: true })).toHaveLength(1);
  },
);

test('a standing deadline is met by any post, and starts again after each alarm', async ({
  admin,
  agent,
  inbox,
}) => {
  const path = `/agents/${agent.record.slug}/deadline`;
  expect((await admin.put(path, { expect_again_in: '1s' }).expect(200)).body.expect_again_in).toBe(1);
  await expect.poll(alarmsOf(inbox)).toMatchObject([{ title: 'Agent went silent' }]);
  const [first] = await alarmsOf(inbox)();

  await agent.reports();
  expect(await alarmsOf(inbox, { archived: true })()).toMatchObject([{ id: first.id }]);
  await expect.poll(alarmsOf(inbox)).toHaveLength(1);

  await admin.delete(path).expect(200);
  expect(await alarmsOf(inbox)()).toEqual([]);
});

test('a revoked agent is not expected', async ({ admin, fleet, agent, inbox }) => {
  await admin.delete(`/agents/${agent.record.slug}`).expect(204);
  await admin.put(`/agents/${agent.record.slug}/deadline`, { expect_again_in: 1 }).expect(200);
  await awaitLaterAlarm(admin, fleet, inbox);
  expect(await alarmsOf(inbox, { agent: agent.record.slug })()).toEqual([]);
});

test('revoking an agent archives its alarms and pauses its deadlines, until it has a token again', async ({
  admin,
  fleet,
  agent,
  inbox,
}) => {
  const { slug } = agent.record;
  const alarms = alarmsOf(inbox, { agent: slug });
  const ask = await agent.reports({ group_key: 'ask', category: 'attention', expect_again_in: '1h' });
  const expectedBy = async () => (await inbox.get(`/notifications/${ask.id}`)).body.expected_by;
  await agent.reports({ expect_again_in: 1 });
  await admin.put(`/agents/${slug}/deadline`, { expect_again_in: 1 }).expect(200);
  await expect.poll(alarms).toHaveLength(2);

  await admin.delete(`/agents/${slug}`).expect(204);

  expect(await admin.cards({ fleet, category: 'attention' })).toMatchObject([{ id: ask.id }]);
  expect(await admin.cards({ fleet, archived: true })).toMatchObject(Array(2).fill({ triaged_by: 'admin' }));
  expect(await expectedBy()).toBeNull();

  await admin.post(`/agents/${slug}/token`).expect(200);

  expect(Date.parse(await expectedBy())).toBeGreaterThan(Date.parse(ask.expected_by));
});

test('a bad duration is a 422 that names the field', async ({ admin, agent, inbox }) => {
  for (const expect_again_in of [0, -5, '0.2s', 'soon', '2 years', '401d', true]) {
    expectProblem(await agent.posts({ expect_again_in }), 422, 'expect_again_in');
    expectProblem(
      await admin.put(`/agents/${agent.record.slug}/deadline`, { expect_again_in }),
      422,
      'expect_again_in',
    );
  }
  expect(await inbox.cards()).toEqual([]);
});
