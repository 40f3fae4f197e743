import { describe, expect } from 'vitest';
import { axeFindings, PHONE } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, asks, delayTriage, inboxOf, postMany, test } from './inbox-page.ts';

const titlesIn = (admin, query?) => async () => (await admin.cards(query)).map(({ title }) => title);

describe.skipIf(lacks('chromium'))('triage', () => {
  test('the inbox is cleared without the mouse', async ({ visit, agent, admin, deployment }) => {
    const link = `${deployment.server.url}/archived`;
    await agent.reports(ask('Three', { source: { app: 'wiki', link } }));
    await asks(agent, 'One', 'Two');
    const page = await visit();
    const { shows, press, reads, says, row, nav } = inboxOf(page);
    await shows('One', 'Two', 'Three');
    expect(await row('One').textContent()).toMatch(/waiting (<1|\d)m/);

    await press('j', 'ArrowDown', 'j', 'k', 'ArrowUp');
    await reads('One');
    await press('Enter');
    await expect.poll(titlesIn(admin, { unread: true })).toEqual(['Two', 'Three']);
    await press('u');
    await expect.poll(titlesIn(admin, { unread: true })).toEqual(['One', 'Two', 'Three']);

    await press('e');
    await reads('Two');
    await press('z');
    await reads('One');
    await expect.poll(titlesIn(admin, { unread: true })).toEqual(['One', 'Two', 'Three']);

    await press('e', 's');
    await page.getByRole('option', { name: 'In an hour' }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await press('Enter');
    await says(/Snoozed until/);
    await shows('Three');
    await expect.poll(() => nav('Snoozed').textContent()).toMatch(/1$/);

    const [opened] = await Promise.all([page.context().waitForEvent('page'), press('o')]);
    await opened.waitForURL(link);
    await opened.close();

    await press('?');
    await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
    await press('Escape', '4');
    await shows('Two');
    await press('j', 'w', '5');
    await row('One').waitFor();
    await press('j', 'e', '1');
    await shows('One', 'Two', 'Three');
    await expect.poll(titlesIn(admin)).toEqual(['One', 'Two', 'Three']);
  });

  test("a snooze ends at a time typed in the person's own zone", async ({ visit, agent, admin }) => {
    await asks(agent, 'One');
    const page = await visit('/', { timezoneId: 'Asia/Kolkata' });
    const { row, button } = inboxOf(page);
    await row('One').click();
    await button('Snooze').click();
    for (const time of ['2001-05-04T09:00', '2099-05-04T09:00']) {
      await page.getByLabel('Or until').fill(time);
      await page.keyboard.press('Enter');
      if (time < '2002') await page.getByText('Pick a time in the future').waitFor();
    }
    await expect
      .poll(() => admin.cards({ snoozed: true }))
      .toMatchObject([{ snoozed_until: '2099-05-04T03:30:00.000Z' }]);
  });

  test('an action shows at once, and is taken back when it fails', async ({ visit, agent, admin }) => {
    await asks(agent, 'One', 'Two');
    const page = await visit('/', { expectedErrors: /ERR_FAILED/ });
    const { shows, press, says, button } = inboxOf(page);
    await shows('One', 'Two');
    const fail = await delayTriage(page, 'abort');

    await press('j', 'e');
    await shows('Two');
    fail();
    await says('Could not archive');
    await shows('One', 'Two');
    expect(await axeFindings(page)).toEqual([]);

    await button('Try again').click();
    await expect.poll(titlesIn(admin)).toEqual(['Two']);
  });

  test('a card that fires while its archive is on the way stays', async ({ visit, agent }) => {
    await asks(agent, 'One', 'Two');
    const page = await visit();
    const { shows, press, says, row } = inboxOf(page);
    await shows('One', 'Two');
    const proceed = await delayTriage(page, 'continue');

    await press('j', 'e');
    await asks(agent, 'One');
    proceed();

    await says('Not archived');
    await row('One').getByText('×2').waitFor();
  });

  test('a selection is archived, less a card that fired after it was picked', async ({
    visit,
    agent,
    admin,
  }) => {
    await asks(agent, 'One', 'Two', 'Three', 'Four');
    const page = await visit();
    const { shows, press, says, row, button } = inboxOf(page);
    await shows('One', 'Two', 'Three', 'Four');

    await press('j', 'x', 'Shift+J');
    await row('Four').getByRole('checkbox').click();
    await page.getByText('3 selected').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await asks(agent, 'Two');
    await row('Two').getByText('×2').waitFor();
    await press('e');

    await says('Archived: 2 cards');
    expect(await titlesIn(admin)()).toEqual(['Two', 'Three']);
    await button('Undo').click();
    await shows('Two', 'One', 'Three', 'Four');
  });

  test('all that match are archived, less what arrived unseen, and undone exactly', async ({
    visit,
    agent,
    admin,
  }) => {
    await postMany(agent, 600, (n) => ask(`Ask ${n}`, { tags: [n % 10 ? 'most' : 'few'] }));
    await admin.triages((await admin.cards({ tag: 'most' })).at(-1), 'read').expect(200);
    const page = await visit('/all?tag=most');
    const { press, says, shows, rows, button } = inboxOf(page);
    await rows.first().waitFor();
    await press('j');
    await agent.reports(ask('Unseen', { tags: ['most'] }));
    await button('1 new').waitFor();
    await press('Enter');
    await expect.poll(async () => (await admin.facets()).counts.unread).toBe(599);
    const marks = async () => (await admin.cards()).map(({ id, read_at }) => [id, read_at]);
    const before = await marks();

    await press('a');
    await page.getByText('All that match selected').waitFor();
    await press('e');
    await says('Archived: 540 cards');
    await shows('Unseen');
    expect(await admin.cards()).toHaveLength(61);

    await press('z');
    await expect.poll(marks).toEqual(before);
    await expect.poll(() => page.getByRole('grid').getAttribute('aria-rowcount')).toBe('541');
  });

  test('"Mute like this" previews its match, the card names the rule, and deleting it brings the ask back', async ({
    visit,
    admin,
    agent,
  }) => {
    await agent.reports(ask('Flaky', { type: 'test.flaky' }));
    await agent.reports(ask('Slow', { type: 'test.slow' }));
    const page = await visit('/', { expectedErrors: /status of 422/ });
    const inbox = inboxOf(page);
    await inbox.shows('Slow', 'Flaky');
    await inbox.press('j', 'm');
    const dialog = page.getByRole('dialog');
    await dialog.getByText('Matches 1 open card').waitFor();
    await dialog.getByLabel('Type').fill('test (.*)');
    await inbox.button('Add rule').click();
    await dialog.getByRole('alert').getByText('a pattern such as').waitFor();
    await dialog.getByLabel('Type').fill('test.*');
    await dialog.getByText('Matches 2 open cards').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await inbox.button('Add rule').click();

    await inbox.pane.getByRole('link', { name: /^Mute test\.\* from/ }).click();
    expect(await admin.cards({ unread: true })).toEqual([]);
    await inbox.button(/^Delete Mute/).click();
    await page.getByText('No rules').waitFor();
    expect(await admin.cards({ unread: true })).toHaveLength(2);
  });

  test('on a phone the list and the card take turns', async ({ visit, agent }) => {
    await asks(agent, 'One', 'Two');
    const page = await visit('/', PHONE);
    const { row, reads, shows, button, nav, rows } = inboxOf(page);
    await row('One').tap();
    await reads('One');
    expect(await rows.count()).toBe(0);
    expect(await axeFindings(page)).toEqual([]);
    await page.goBack();
    await row('One').tap();
    await button('Archive').tap();
    await reads('Two');
    await button('Back').tap();
    await shows('Two');

    await button('Menu').tap();
    await nav('Snoozed').tap();
    await page.getByText('Nothing is snoozed').waitFor();
  });
});
