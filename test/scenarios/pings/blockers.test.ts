import { expect, onTestFinished } from 'vitest';
import { ask, blockersOf, hire } from '../../support/blockers.ts';
import { startReceiver } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';

async function webhookFor(admin, match) {
  const receiver = await startReceiver();
  const { body } = await admin
    .post('/destinations', { kind: 'webhook', url: receiver.url, match })
    .expect(201);
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  const pings = () => receiver.json().map(({ type, data }) => ({ type, ...data }));
  const hears = (title) => expect.poll(() => pings().at(-1)?.title, { timeout: 20_000 }).toContain(title);
  return { pings, hears };
}

test('a blocker pings when it forms and when its priority rises, and its other asks ping only if they leave it', async ({
  admin,
  fleet,
}) => {
  const hook = await webhookFor(admin, { fleet });
  const agents = await hire(admin, fleet, 4);
  const stop = (n, priority = 'low') =>
    agents[n].reports(ask(`Stuck on task ${n}`, { group_key: 'job', blocked_on: fleet, priority }));

  await stop(0);
  await hook.hears('Stuck on task 0');
  await stop(1);
  await hook.hears(`2 agents: ${fleet}`);
  await stop(2);
  await stop(3, 'high');
  await hook.hears(`4 agents: ${fleet}`);
  const { id } = await stop(1, 'urgent');
  await expect.poll(hook.pings, { timeout: 20_000 }).toHaveLength(4);
  await agents[0].reports(ask('Drop the table?', { group_key: 'job', priority: 'low' }));
  await hook.hears('Drop the table?');

  expect(hook.pings()).toMatchObject([
    { type: 'ping.card', priority: 'low' },
    { type: 'ping.blocker', priority: 'low' },
    { type: 'ping.blocker', priority: 'high' },
    { type: 'ping.blocker', priority: 'urgent', cards: [{ id }] },
    { type: 'ping.card', priority: 'low' },
  ]);
});

test('a blocker pings when asks that have already pinged form it, and when it forms again', async ({
  admin,
  fleet,
  inbox,
}) => {
  const hook = await webhookFor(admin, { fleet });
  const agents = await hire(admin, fleet, 3);
  const stop = (n) => agents[n].reports(ask(`Task ${n}`, { group_key: 'job', blocked_on: fleet }));
  for (const n of [0, 1]) {
    await agents[n].reports(ask(`Task ${n}`, { group_key: 'job' }));
    await hook.hears(`Task ${n}`);
  }

  await stop(0);
  await stop(1);
  await hook.hears(`2 agents: ${fleet}`);
  await agents[1].resolves('job').expect(200);
  await stop(2);

  await expect.poll(hook.pings, { timeout: 20_000 }).toHaveLength(4);
  expect(await blockersOf(inbox)).toMatchObject([{ agents: 2, resolved: 0 }]);
});

test('asks that differ only in their sums each ping', async ({ admin, fleet }) => {
  const hook = await webhookFor(admin, { fleet });
  const agents = await hire(admin, fleet, 4);

  for (const [n, sum] of ['$40', '$75', '$900', '$95,000'].entries()) {
    await agents[n].reports(ask(`Approve refund of ${sum} for order 200${n}`, { group_key: `refund-${n}` }));
    await hook.hears(sum);
  }

  expect(hook.pings().map(({ type }) => type)).toEqual(Array(4).fill('ping.card'));
});

test('a destination learns no word or count of the asks that it does not match', async ({ admin, fleet }) => {
  const hook = await webhookFor(admin, { tag: fleet });
  const stop = async (inFleet, fields) =>
    (await admin.addAgent({ fleet: inFleet })).reports(ask('Stuck', { blocked_on: fleet, ...fields }));
  for (const inFleet of [fleet, `${fleet}-b`])
    await stop(inFleet, { title: 'Zebra', blocked_on: fleet.toUpperCase(), priority: 'urgent' });

  await stop(fleet, { tags: [fleet] });
  await hook.hears('Stuck');
  await stop(`${fleet}-c`, { tags: [fleet] });
  await hook.hears(`2 agents: ${fleet}`);

  expect(hook.pings()).toMatchObject([{ type: 'ping.card' }, { type: 'ping.blocker', priority: 'normal' }]);
  expect(JSON.stringify(hook.pings())).not.toContain('Zebra');
});
