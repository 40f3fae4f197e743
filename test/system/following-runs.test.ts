// What the worker does for runs in the background, with its own code on a real Postgres.
import { newMessageId, SentPost } from '@agent-center/contracts';
import * as store from '@agent-center/store';
import { Registry } from 'prom-client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { applyMessages } from '../../services/worker/src/apply/apply-messages.ts';
import { keepUnreadMessagesApplied } from '../../services/worker/src/background/unread-messages.ts';
import { watchRuns } from '../../services/worker/src/runs/watch.ts';
import { POST } from '../support/actors.ts';
import { type BareStore, startBareStore } from '../support/bare-store.ts';
import { lacks } from '../support/programs.ts';

const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000).toISOString();
const log = { info: () => undefined, warn: console.warn };

const envelope = ({ id }, at = hoursAgo(0)) => ({ id: newMessageId(Date.parse(at)), agent_id: id, at });
const report = (agent, fields, at?) => ({
  kind: 'run',
  ...envelope(agent, at),
  report: { run_id: 'nightly', ...fields },
});
const ask = (agent, run_id) => ({
  kind: 'fire',
  ...envelope(agent),
  post: SentPost.parse({ ...POST, category: 'attention', run_id }),
});
const resolve = (agent) => ({ kind: 'resolve', ...envelope(agent), group_key: POST.group_key });

describe.skipIf(lacks('postgres'))('runs', () => {
  let db: store.Database, destroy: BareStore['destroy'] | undefined;
  beforeAll(async () => {
    ({ db, destroy } = await startBareStore());
  });
  afterAll(() => destroy?.());

  const addAgent = (name: string) => store.addAgent(db, { name, fleet: name }, new Date(hoursAgo(10)));
  async function countsOf({ fleet }) {
    const groups = await db.run.groupBy({ by: ['state'], where: { fleet }, _count: true });
    return Object.fromEntries(groups.map(({ state, _count }) => [state, _count]));
  }
  async function followAsks() {
    while (await store.followChangedAsks(db));
  }

  test('follow an ask in chunks if very many have posted it', async () => {
    const agent = await addAgent('many');
    const asks = Array.from({ length: 1100 }, (_, index) => ask(agent, index));
    await applyMessages(db, asks);

    await applyMessages(db, [ask(agent, 1099), resolve(agent)]);
    expect(await countsOf(agent)).toEqual({ working: 501, waiting: 599 });

    await followAsks();
    expect(await countsOf(agent)).toEqual({ working: 1100 });
    expect(await db.runStep.count({ where: { kind: 'ask_ended' } })).toBe(1100);
  });

  test('have their steps in the order of one batch, which leaves no work for later', async () => {
    const agent = await addAgent('ordered');
    const batch = [ask(agent, 'nightly'), resolve(agent), report(agent, { state: 'done' })];
    await applyMessages(db, batch.slice(0, 1));
    const [, , { run }] = await applyMessages(db, batch);

    expect(await applyMessages(db, batch)).toMatchObject([{}, {}, { result: 'reported', run }]);
    const steps = await db.runStep.findMany({ where: { run: BigInt(run) }, orderBy: { number: 'asc' } });
    expect(steps.map(({ kind }) => kind)).toEqual(['post', 'ask_ended', 'state']);
    expect(await db.changedAsk.count()).toBe(0);
  });

  test('follow an ask that an older replica archives, restores or deletes', async () => {
    const agent = await addAgent('older');
    const [{ card_id }] = await applyMessages(db, [ask(agent, 'nightly')]);
    async function countsAfter(statement: string) {
      await db.$executeRawUnsafe(`${statement} WHERE id = ${card_id}`);
      await followAsks();
      return countsOf(agent);
    }

    expect(await countsAfter('UPDATE cards SET archived_at = last_seen_at')).toEqual({ working: 1 });
    expect(await countsAfter('UPDATE cards SET archived_at = NULL')).toEqual({ waiting: 1 });
    expect(await countsAfter('DELETE FROM cards')).toEqual({ working: 1 });
  });

  test('get the reports that an older worker set aside, which cannot undo later ones', async () => {
    const agent = await addAgent('upgraded');
    const old = report(agent, { state: 'working', name: 'Nightly' }, hoursAgo(0.1));
    const reason = 'This worker cannot read it. kind: Invalid input';
    await store.setAside(db, {
      id: old.id,
      agent_id: agent.id,
      message: JSON.stringify(old),
      reason,
      set_aside_at: old.at,
    });
    await applyMessages(db, [report(agent, { state: 'done' })]);

    onTestFinished(keepUnreadMessagesApplied(db, log).stop);

    await expect.poll(() => store.countSetAside(db)).toBe(0);
    expect(await db.run.findMany({ where: { fleet: 'upgraded' } })).toMatchObject([
      { name: 'Nightly', state: 'done' },
    ]);
  });

  test("are not lost while their fleet's posts are queued, or just after its outage", async () => {
    const agents = await Promise.all(['behind', 'refused', 'silent'].map(addAgent));
    const reports = agents.map((agent) => report(agent, { state: 'working' }, hoursAgo(1.2)));
    await applyMessages(db, reports);
    const progress = {
      applied: { time: hoursAgo(0), behind: [{ fleet: 'behind', time: hoursAgo(0.5) }] },
      outageEndOf: (fleet) => hoursAgo(fleet === 'refused' ? 0.1 : 9),
    };
    const pipeline = { keepUptime: async () => undefined, read: async () => progress };

    onTestFinished(watchRuns({ log, metrics: new Registry() }, db, pipeline).stop);

    const expected = [{ working: 1 }, { working: 1 }, { lost: 1 }];
    await expect.poll(() => Promise.all(agents.map(countsOf))).toEqual(expected);
  });

  test('get a whole period after an outage, however long they had waited on an ask', async () => {
    const agent = await addAgent('answered');
    const [asked, answered, outageEnd] = [9, 1.2, 0.1].map(hoursAgo);
    await applyMessages(db, [
      report(agent, { state: 'working' }, asked),
      { ...ask(agent, 'nightly'), ...envelope(agent, asked) },
      { ...resolve(agent), ...envelope(agent, answered) },
    ]);
    await db.$executeRaw`INSERT INTO uptime_spans (fleet, since, until) VALUES ('answered', ${asked}::timestamp, ${answered}::timestamp)`;
    const progress = { applied: { time: hoursAgo(0), behind: [] }, outageEndOf: () => outageEnd };
    const pipeline = { keepUptime: async () => undefined, read: async () => progress };

    onTestFinished(watchRuns({ log, metrics: new Registry() }, db, pipeline).stop);

    await expect
      .poll(() => db.run.findFirst({ where: { fleet: 'answered' } }))
      .toMatchObject({ state: 'working', expected_by: new Date(Date.parse(outageEnd) + 3_600_000) });
  });
});
