import { expect, onTestFinished } from 'vitest';
import { ask, hire } from '../../support/blockers.ts';
import { inAnHour } from '../../support/cards.ts';
import { query } from '../../support/postgres.ts';
import { deviceOf, startReceiver } from '../../support/receiver.ts';
import { test } from '../../support/scenario.ts';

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
  await query(
    site.databaseUrl,
    `UPDATE cards SET snoozed_until = snoozed_until - interval '1 hour' WHERE fleet = $1`,
    [fleet],
  );

  await expect.poll(heard).toEqual(Array(2).fill(['Read', 'Read', 'Unread', 'Unread', 'Woken']));
  expect(await inbox.cards({ unread: true })).toHaveLength(2);
});
