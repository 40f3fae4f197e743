import { createLog } from '@agent-center/runtime';
import { postgresTransport } from '@agent-center/runtime/queue';
import fc from 'fast-check';
import { FeedModel } from '../support/feed-model.ts';
import { expect, onTestFinished, test } from 'vitest';
import { inAnHour } from '../support/cards.ts';
import { ownServer } from '../support/own-server.ts';
import { unique } from '../support/scratch.ts';

const own = ownServer({ RATE_LIMIT_PER_MINUTE: '0' });

const sender = fc.nat(1);
const groupKey = fc.constantFrom('a', 'b');
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const post = fc.record({
  group_key: optional(groupKey),
  title: fc.constantFrom('Build 1 failed', 'Build 22 failed', 'Run 1 failed'),
  type: fc.constantFrom('job.done', 'job.failed'),
  category: fc.constantFrom('activity', 'attention'),
  priority: fc.constantFrom('low', 'urgent'),
  tags: optional(fc.subarray(['db', 'DB', 'eu'])),
});
const step = (weight, kind, fields) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
});
const steps = fc.array(
  fc.oneof(
    step(5, 'fire', { sender, post, key: optional(fc.constantFrom('k1', 'k2', 'k3')) }),
    step(1, 'resolve', { sender, groupKey }),
    step(2, 'redeliver', { from: fc.nat(), count: fc.integer({ min: 1, max: 4 }) }),
    step(4, 'triage', {
      pick: fc.nat(),
      action: fc.constantFrom('read', 'unread', 'archive', 'unarchive', 'snooze', 'wake'),
    }),
  ),
  { maxLength: 45, size: 'max' },
);

const FILTERS = { open: {}, snoozed: { snoozed: true }, archived: { archived: true } };
const countsOf = (facet) => Object.fromEntries(facet.map(({ value, count }) => [value, count]));

/** Takes the same steps on the server, in a new fleet, and on the model. */
async function play(story, queue) {
  const fleet = unique('fleet');
  const agents = [await own.admin.addAgent({ fleet }), await own.admin.addAgent({ fleet })];
  const inbox = await own.admin.addViewer({ fleets: [fleet] });
  const model = new FeedModel();
  const sent = [];
  const openers = [];

  async function enqueue(sender, request, message) {
    const { body } = await request.set('prefer', 'respond-async').expect(202);
    sent.push({
      ...message,
      id: body.receipt_id,
      agent_id: agents[sender].record.id,
      at: new Date().toISOString(),
    });
  }
  const caughtUp = (agent) => agent.resolves('nothing').expect(200);
  /** The server's id for the model's card, from the receipt of the fire that opened it. */
  const idOf = async (index) =>
    (await agents[model.cards[index].agent].get(`/me/receipts/${openers[index]}`).expect(200)).body.id;

  const take = {
    async fire({ sender, post, key }) {
      model.fire(sender, post, key);
      const request = agents[sender].posts(post).set(key ? { 'idempotency-key': key } : {});
      await enqueue(sender, request, { kind: 'fire', idempotency_key: key, post: { ...post, body: '' } });
      if (openers.length < model.cards.length) openers.push(sent.at(-1).id);
    },
    async resolve({ sender, groupKey }) {
      model.resolve(sender, groupKey);
      await enqueue(sender, agents[sender].resolves(groupKey), { kind: 'resolve', group_key: groupKey });
    },
    async redeliver({ from, count }) {
      if (sent.length > 0) await queue.add({ messages: sent.slice(from % sent.length).slice(0, count) });
    },
    async triage({ pick, action }) {
      if (model.cards.length === 0) return;
      const index = pick % model.cards.length;
      await caughtUp(agents[model.cards[index].agent]);
      const id = await idOf(index);
      const request =
        action === 'wake'
          ? inbox.delete(`/notifications/${id}/snooze`)
          : inbox.triages({ id }, action, action === 'snooze' ? { until: inAnHour() } : undefined);
      await request.expect(model.triage(model.cards[index], action));
    },
  };
  for (const each of story) await take[each.kind](each);
  await Promise.all(agents.map(caughtUp));
  return { model, inbox, ids: await Promise.all(openers.map((_, index) => idOf(index))) };
}

test('any mix of fires, retries, resolves, triage and redeliveries ends as the rules say', async () => {
  const transport = postgresTransport(own.site.databaseUrl, createLog('silent', 'test'));
  onTestFinished(transport.close);

  const property = fc.asyncProperty(steps, async (story) => {
    const { model, inbox, ids } = await play(story, transport.messageQueue('posts'));

    for (const [state, filter] of Object.entries(FILTERS)) {
      const cards = (await inbox.cards(filter)).map((card) => ({
        ...card,
        read: card.read_at !== null,
        state,
      }));
      const expected = model.cards.map(({ agent, group, ...card }, index) => ({ ...card, id: ids[index] }));
      cards.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
      expect(cards).toMatchObject(expected.filter((card) => card.state === state));

      const { types, priorities, tags, counts } = await inbox.facets(filter);
      expect({
        types: countsOf(types),
        priorities: countsOf(priorities),
        tags: countsOf(tags),
        counts,
      }).toEqual(model.facets(state));
    }
  });
  await fc.assert(property, { seed: 8765, numRuns: 20 });

  expect((await own.admin.get('/queue')).body.set_aside).toBe(0);
  for (const filter of Object.values(FILTERS)) {
    expect((await own.admin.facets(filter)).counts.total).toBe((await own.admin.cards(filter)).length);
  }
});
