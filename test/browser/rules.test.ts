import { describe, expect } from 'vitest';
import { axeFindings } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { inboxOf, postMany, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('rules', () => {
  test('a blank Archive rule must be confirmed, and can be undone', async ({ visit, admin, agent }) => {
    await postMany(agent, 260, (n) => ({ type: 'job.done', title: `Job ${n}`, group_key: `job-${n}` }));
    await expect.poll(admin.cards).toHaveLength(260);
    await admin.triages((await admin.cards())[0], 'read').expect(200);
    const page = await visit('/rules');
    const { button, says } = inboxOf(page);
    const rules = async () => (await admin.get('/rules')).body.items;

    await button('Add a rule').click();
    await page.getByLabel('Action').selectOption('Archive');
    await button('Add rule').click();
    await page.getByText(/archive every card that fires.* archive 260 open cards now/).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    // Pressing Enter once too often must not confirm it.
    await page.keyboard.press('Enter');
    await button('Add rule').and(page.locator(':focus')).waitFor();
    await button('Add rule').click();
    expect(await rules()).toEqual([]);
    await button('Add it anyway').click();
    await page.getByText('It changed 260 open cards').hover();
    expect(await admin.cards()).toEqual([]);

    await button('Undo').click();
    await says('Rule undone');
    expect(await rules()).toEqual([]);
    expect(await admin.cards()).toHaveLength(260);
    expect(await admin.cards({ unread: true })).toHaveLength(259);
  });

  test("the form keeps what was typed, and takes its end in the person's own time", async ({
    visit,
    admin,
  }) => {
    const page = await visit('/rules', { timezoneId: 'Asia/Tokyo', expectedErrors: /status of 422/ });
    const { button, says } = inboxOf(page);
    await button('Add a rule').click();
    await page.getByLabel('Action').waitFor();
    await page.mouse.click(5, 5);
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await button('Add a rule').click();
    await page.getByLabel('Tag').fill('staging');
    await page.mouse.click(5, 5);
    await page.getByLabel('The rule lasts').selectOption('Until a time');
    await page.getByLabel('Until', { exact: true }).fill('2001-05-04T09:00');
    await button('Add rule').click();
    expect(await page.getByRole('dialog').getByRole('alert').innerText()).toBe('Pick a time in the future.');
    await page.clock.setSystemTime('2020-01-01');
    await page.getByLabel('The rule lasts').selectOption('For an hour');
    await button('Add rule').click();
    await page.getByRole('alert').getByText("Check this device's clock").waitFor();
    await page.getByLabel('The rule lasts').selectOption('Until a time');
    await page.getByLabel('Until', { exact: true }).fill('2101-05-04T09:00');
    await button('Add rule').click();
    await says('Rule added');
    expect((await admin.get('/rules')).body.items).toMatchObject([
      { match: { tag: 'staging' }, until: '2101-05-04T00:00:00.000Z' },
    ]);
  });
});
