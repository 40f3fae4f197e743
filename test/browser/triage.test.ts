import { describe, expect } from 'vitest';
import { axeFindings, PHONE } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, asks, delayTriage, doublePressesOn, inboxOf, postMany, test } from './inbox-page.ts';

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
    const page = await visit('/', { timezoneId: 'Asia/Kolkata', expectedErrors: /status of 400/ });
    const { row, button, press, says } = inboxOf(page);
    await row('One').click();
    await page.clock.setSystemTime('2020-01-01');
    await press('s', '1');
    await says("Check this device's clock");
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

describe.skipIf(lacks('chromium'))('slips', () => {
  test('on a phone, a double tap acts once, Back undoes the step in history, and a snooze fits', async ({
    visit,
    agent,
    admin,
  }) => {
    await asks(agent, 'Two', 'Three');
    await postMany(agent, 4, (n) => ask(`Job ${n}`, { blocked_on: 'vault' }));
    const page = await visit('/activity', { ...PHONE, viewport: { width: 320, height: 640 } });
    await page.goto(new URL('/', page.url()).href);
    const { row, reads, shows, says, button, pane } = inboxOf(page);
    const double = await doublePressesOn(page);

    await row('vault').tap();
    await pane.getByText('Job 0').tap();
    await reads('Job 0');
    await button('Back').tap();
    await row('Two').tap();
    await button('Back').tap();
    await row('vault').tap();
    const holds = (count: number) => pane.getByText(`${count} cards, triaged as one`).waitFor();
    await double.tap(button(/^Detach/).first(), () => holds(3));
    await double.tap(button('Archive'), () => pane.getByText('triaged as one').waitFor({ state: 'hidden' }));
    await says('3 cards');
    await reads('Job 0');
    await button('Snooze').tap();
    const field = page.getByLabel('Or until');
    const widthOf = async () => (await field.boundingBox()).width;
    const width = await widthOf();
    await field.evaluate((input) => Object.assign(input.style, { flex: 'none', width: 'max-content' }));
    expect(width).toBeGreaterThanOrEqual(await widthOf());
    await double.tap(page.getByRole('option', { name: 'In an hour' }));
    await expect.poll(() => admin.cards({ snoozed: true })).toHaveLength(1);
    await button('Back').tap();
    await shows('Two', 'Three');
    expect(await titlesIn(admin)()).toEqual(['Two', 'Three']);

    await page.waitForURL(({ search }) => !search);
    await page.goBack();
    expect(new URL(page.url()).pathname).toBe('/activity');
  });

  test('a key that bounces, a double click and a held Enter each archive one card', async ({
    visit,
    agent,
    admin,
  }) => {
    await asks(agent, 'One', 'Two', 'Three', 'Four', 'Five');
    const page = await visit();
    const { shows, press, button, reads } = inboxOf(page);
    await shows('One', 'Two', 'Three', 'Four', 'Five');

    await press('j');
    await (await doublePressesOn(page)).key('e');
    await shows('Two', 'Three', 'Four', 'Five');
    await button('Archive').dblclick();
    await shows('Three', 'Four', 'Five');
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await reads('Four');
    await expect.poll(titlesIn(admin)).toEqual(['Four', 'Five']);
  });

  test('each action on a card or a blocker is undone in turn, though it was opened meanwhile', async ({
    visit,
    agent,
    admin,
  }) => {
    await asks(agent, 'One');
    await postMany(agent, 160, (n) => ask(`Job ${n}`, { blocked_on: 'vault' }));
    const page = await visit();
    const { shows, press, row, says } = inboxOf(page);
    const stateIs = (counts: object) =>
      expect.poll(async () => (await admin.facets()).counts).toMatchObject(counts);

    for (const [key, others] of [
      ['Home', 1],
      ['End', 160],
    ] as const) {
      await shows('vault', 'One');
      await press(key, 'u');
      await stateIs({ unread: others });
      await press('e');
      await stateIs({ total: others });
      await press('z', 'z');
      await stateIs({ total: 161, unread: 161 });
    }

    await press('End', 's', '1');
    await says(/Snoozed until/);
    await press('4');
    await row('One').click();
    await expect.poll(() => admin.cards({ snoozed: true, unread: true })).toEqual([]);
    await press('z');
    await stateIs({ total: 161 });
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('`e` never reopens what an agent resolved under the cursor, nor archives what was restored', async ({
    visit,
    agent,
    admin,
  }) => {
    const [one] = await asks(agent, 'One', 'Two');
    await postMany(agent, 2, (n) => ask(`Job ${n}`, { blocked_on: 'vault' }));
    const page = await visit('/', { expectedErrors: /status of 404 .*\/blockers\// });
    const { shows, press, row, reads, pane, button } = inboxOf(page);
    await shows('vault', 'One', 'Two');

    await press('j');
    for (const key of ['Job 0', 'Job 1']) await agent.resolves(key).expect(200);
    await pane.getByText('Cleared').waitFor();
    await press('e');
    await shows('One', 'Two');
    await press('Home');
    await agent.resolves('One').expect(200);
    await row('One').getByText('Resolved').waitFor();
    await button('Restore').waitFor();
    expect(await pane.locator('dt:text("Last handled by") + dd').innerText()).toBe(agent.record.name);
    await press('e');
    await reads('Two');
    await shows('Two');
    expect(await titlesIn(admin)()).toEqual(['Two']);

    await press('5');
    await row('One').first().click();
    await admin.triages(one, 'unarchive').expect(200);
    await row('One').getByText('Needs you').waitFor();
    await press('e');
    await reads('Job 1');
    expect(await titlesIn(admin)()).toEqual(['One', 'Two']);
  });

  test('all of 601 less those unticked are acted on, whether or not they are loaded', async ({
    visit,
    agent,
    admin,
  }) => {
    await postMany(agent, 598, (n) => ask(`Ask ${n}`));
    await postMany(agent, 3, (n) => ask(`Job ${n}`, { blocked_on: 'vault' }));
    const newest = (await admin.cards()).slice(0, 300).map(({ id }) => id);
    await admin.post('/notifications/bulk', { action: 'read', ids: newest }).expect(200);
    const page = await visit();
    const { press, row, shows, says, reads } = inboxOf(page);
    const selected = (text: string) => page.getByRole('status').getByText(text, { exact: true }).waitFor();
    const toggle = (title: string) => row(title).getByRole('checkbox').click();
    await row('vault').waitFor();

    await press('a');
    await toggle('Ask 597');
    await selected('600 cards selected');
    await toggle('vault');
    await selected('597 selected');
    await toggle('Ask 597');
    await toggle('Ask 596');
    await press('u');
    await says('301 cards');
    expect((await admin.facets()).counts.unread).toBe(0);

    await press('End');
    await reads('Ask 0');
    await press('a', 'x', 'Home', 'x');
    await selected('597 selected');
    await press('e');
    await shows('vault', 'Ask 0');
    await expect.poll(titlesIn(admin)).toEqual(['Job 2', 'Job 1', 'Job 0', 'Ask 0']);
  });

  test('Mute works after an outage, holds the card that was opened, and is undone by `z`', async ({
    visit,
    agent,
    admin,
  }) => {
    await asks(agent, 'One');
    const page = await visit('/', { expectedErrors: /ERR_INTERNET_DISCONNECTED/ });
    const { press, row, button } = inboxOf(page);
    await row('One').click();
    await expect.poll(titlesIn(admin, { unread: true })).toEqual([]);

    await page.context().setOffline(true);
    await press('m');
    await button('Add rule').click();
    await page.getByRole('dialog').getByRole('alert').getByText('cannot be reached').waitFor();
    await page.context().setOffline(false);
    await button('Add rule').click();
    await row('One').getByText('Muted').waitFor();

    await page.getByText('Rule added').waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press('z');
    await row('One').getByText('Came back').waitFor();
    expect((await admin.get('/rules')).body.items).toEqual([]);
  });

  test('the filter menu and the search work while rows are selected, or a card covers the list', async ({
    visit,
    agent,
  }) => {
    await asks(agent, 'One', 'Two');
    const page = await visit();
    const { press, shows, button, reads } = inboxOf(page);
    await shows('One', 'Two');

    await press('j', 'Shift+End', 'f');
    await page.getByLabel('Filter by').waitFor();
    const trigger = await button('Filter').boundingBox();
    await expect
      .poll(() => page.getByRole('dialog').evaluate((menu) => menu.getBoundingClientRect().right))
      .toBeCloseTo(trigger.x + trigger.width, -1);
    await press('Escape');
    await page.getByText('All 2 selected').waitFor();
    await press('/', ...'two', 'Enter');
    await shows('Two');

    await page.setViewportSize({ width: 800, height: 600 });
    await page.locator('.inbox:not(.split)').waitFor();
    await press('j', 'Enter');
    await reads('Two');
    await press('/', 'Control+a', ...'one', 'Enter');
    await shows('One');
  });

  test('Snoozed is in order of waking and Archived of archiving, as cards come and go', async ({
    visit,
    agent,
    admin,
  }) => {
    const [one, two, three] = await asks(agent, 'First', 'Second', 'Third');
    const snooze = (card, year: number) =>
      admin.triages(card, 'snooze', { until: `${year}-05-04T09:00:00Z` }).expect(200);
    await snooze(one, 2093);
    await snooze(three, 2091);
    const page = await visit('/snoozed');
    const { press, shows, titles, row, rows } = inboxOf(page);
    await shows('Third', 'First');
    await snooze(two, 2092);
    await shows('Third', 'Second', 'First');

    await press('End', 's', '1');
    await admin.triages(three, 'archive').expect(200);
    await row('Third').getByText('Archived', { exact: true }).waitFor();
    await shows('Third', 'Second', 'First');
    await press('.');
    await shows('First', 'Second');

    await press('5');
    await expect.poll(async () => (await titles())[0]).toBe('Third');
    for (const card of [one, two]) await admin.triages(card, 'archive').expect(200);
    await expect.poll(async () => (await titles()).slice(0, 3)).toEqual(['Second', 'First', 'Third']);
    const { archived_at } = (await admin.get(`/notifications/${two.id}`)).body;
    expect(await rows.first().locator('time').getAttribute('datetime')).toBe(archived_at);
  });
});
