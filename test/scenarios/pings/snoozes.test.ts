import { openDatabase } from '@agent-center/store';
import { expect, onTestFinished } from 'vitest';
import { prunePings } from '../../../packages/store/src/pings/prune-pings.ts';
import { ask, hire } from '../../support/blockers.ts';
import { inAnHour } from '../../support/cards.ts';
import { query } from '../../support/postgres.ts';
import { deviceOf, startReceiver } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';
import { endSnoozes } from '../../support/snoozes.ts';

test('a snooze that runs out pushes and forwards again, read or not, and one that is ended by hand does not', async ({
  admin,
  fleet,
  inbox,
  site,
}) => {
  const [device, hook] = [await deviceOf(inbox, { min_priority: 'min' }), await startReceiver()];
  const { body } = await admin.post('/destinations', { kind: 'webhook', url: hook.url, match: { fleet } });
  onTestFinished(async () => void (await admin.delete(`/destinations/${body.id}`)));
  const [agent] = await hire(admin, fleet, 1);
  const titles = ['Read', 'Unread', 'Woken'];
  await agent.postsBatch(titles.map((title) => ask(title, { group_key: title }))).expect(200);
  const heard = () =>
    [
      device.pushes().map(({ title, body }) => title + body),
      hook.json().map(({ data }) => data.title + data.text),
    ].map((pings) =>
      pings
        .join()
        .match(/Read|Unread|Woken/g)
        ?.sort(),
    );
  await expect.poll(heard).toEqual([titles, titles]);
  const [read, unread, woken] = (await inbox.cards()).sort((a, b) => a.title.localeCompare(b.title));

  await inbox.triages(read, 'read').expect(200);
  for (const card of [read, unread, woken])
    await inbox.triages(card, 'snooze', { until: inAnHour() }).expect(200);
  await inbox.delete(`/notifications/${woken.id}/snooze`).expect(200);
  await endSnoozes(site, fleet);

  await expect.poll(heard).toEqual(Array(2).fill(['Read', 'Read', 'Unread', 'Unread', 'Woken']));
  expect(await inbox.cards({ unread: true })).toHaveLength(2);

  // Without its notice, the card that is still read would ping a third time at its next change.
  const db = openDatabase(site.databaseUrl, 1);
  await prunePings(db, new Date()).finally(() => db.$disconnect());
  expect(await query(site.databaseUrl, 'SELECT FROM notices WHERE card_id = $1', [read.id])).toHaveLength(2);
});

test('a blocker that was read and snoozed comes back as one ping', async ({ admin, fleet, inbox, site }) => {
  const agents = await hire(admin, fleet, 3);
  const cards = await Promise.all(agents.map((agent) => agent.reports(ask('Stuck', { blocked_on: fleet }))));
  for (const card of cards) {
    await inbox.triages(card, 'read').expect(200);
    await inbox.triages(card, 'snooze', { until: inAnHour() }).expect(200);
  }
  const device = await deviceOf(inbox, { min_priority: 'min' });

  await endSnoozes(site, fleet);

  await expect.poll(device.titles).toEqual([`3 agents: ${fleet}`]);
});
