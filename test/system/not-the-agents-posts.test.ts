// What the server writes on an agent's behalf, with the worker's own code on a real Postgres.
import { newMessageId, SentPost } from '@agent-center/contracts';
import * as store from '@agent-center/store';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { applyMessages } from '../../services/worker/src/apply/apply-messages.ts';
import { raiseAlarms } from '../../services/worker/src/deadlines/raise-alarms.ts';
import { aggregate } from '../../services/worker/src/rollups/aggregate.ts';
import { POST } from '../support/actors.ts';
import { type BareStore, startBareStore } from '../support/bare-store.ts';
import { lacks } from '../support/programs.ts';

const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000);

describe.skipIf(lacks('postgres'))('a silent agent', () => {
  let db: store.Database, destroy: BareStore['destroy'] | undefined;
  beforeAll(async () => {
    ({ db, destroy } = await startBareStore());
  });
  afterAll(() => destroy?.());

  const addAgent = (name: string, fields = {}) =>
    store.addAgent(db, { name, fleet: name, ...fields }, hoursAgo(10));
  function fire({ id }, at: Date, fields = {}, stamp?) {
    const post = SentPost.parse({ ...POST, ...fields });
    const envelope = { id: newMessageId(at.getTime()), agent_id: id, at: at.toISOString() };
    return applyMessages(db, [{ kind: 'fire', ...envelope, post, stamp }]);
  }
  const judge = (outageEnd = hoursAgo(99), now = new Date()) =>
    raiseAlarms(db, { time: now.toISOString(), behind: [] }, () => outageEnd.toISOString());
  const asksOf = ({ fleet }) =>
    store.listCards(db, [fleet], { category: 'attention', states: ['open'], order: 'recent', limit: 9 });

  test("has its alarms counted as asks and not as posts, unlike a post of the alarm's type", async () => {
    const agent = await addAgent('counted', { expect_again_in: 3600 });
    await fire(agent, hoursAgo(3), { expect_again_in: '1h' });
    await fire(agent, hoursAgo(3), { type: 'agent.silent', group_key: 's:' });
    await judge();

    while (await store.countCards(db, (cards, horizon) => aggregate(cards, horizon, Date.now())));

    const window = store.windowOf('24h', new Date());
    const { found } = await store.listAgentSummaries(
      db,
      ['counted'],
      { order: 'name', limit: 1 },
      new Date(),
    );
    expect(found[0].open_asks).toBe(2);
    expect(found[0].hourly_posts.filter(Boolean)).toEqual([2]);
    expect(await store.readStepCounts(db, ['counted'], window, ['attention'])).toEqual([]);
    expect(await store.readNoisiest(db, ['counted'], window)).toMatchObject({ agents: [{ posts: 2 }] });
  });

  test('is not taken for alive when the watch reports an old Job again', async () => {
    const agent = await addAgent('jobs', { binding: 'job-watch:jobs', expect_again_in: 3600 });
    const reportJob = (at: Date, id: string, ended: Date) =>
      fire(agent, at, {}, { id, at: ended.toISOString() });
    const ended = hoursAgo(3);
    await reportJob(ended, 'first', ended);

    expect(await reportJob(hoursAgo(0.5), 'first', ended)).toMatchObject([{ result: 'outdated' }]);
    await judge();
    await reportJob(new Date(), 'first', ended);
    expect(await asksOf(agent)).toMatchObject([{ title: 'Agent went silent' }]);

    await reportJob(new Date(), 'second', new Date());
    expect(await asksOf(agent)).toEqual([]);
  });

  test('gets no alarm for a post that was applied after it was revoked, until it has a token again', async () => {
    const agent = await addAgent('revoked', { expect_again_in: 3600 });
    await store.revokeAgent(db, agent.slug, new Date());
    await store.pauseDeadlines(db, agent.slug, 'admin');
    await fire(agent, hoursAgo(3), { expect_again_in: '1h' });

    expect([await judge(), await judge()]).toEqual([true, false]);
    expect(await asksOf(agent)).toEqual([]);

    await store.rotateAgent(db, agent.slug);
    await store.resumeDeadlines(db, agent.slug);
    await judge(hoursAgo(99), hoursAgo(-0.9));
    expect(await asksOf(agent)).toEqual([]);
    await judge(hoursAgo(99), hoursAgo(-1.1));
    expect(await asksOf(agent)).toHaveLength(2);
  });

  test('gets an alarm that names the outages, once they can put it off no further', async () => {
    const agent = await addAgent('restarted', { expect_again_in: 3600 });
    await fire(agent, hoursAgo(3));
    const [since, until] = [hoursAgo(4).toISOString(), hoursAgo(0.5).toISOString()];
    await store.recordUptime(db, [{ fleet: '', since, until }]);

    await judge(hoursAgo(0.4));

    expect(await asksOf(agent)).toMatchObject([{ body: expect.stringContaining('could not take posts') }]);
  });
});
