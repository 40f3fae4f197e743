import { describe, expect } from 'vitest';
import { axeFindings, PHONE } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { startReceiver } from '../support/receiver.ts';
import { asks, inboxOf, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('the digest', () => {
  test('its counts lead to their cards, and its period is in the address', async ({ visit, agent }) => {
    const page = await visit('/digest', { viewport: PHONE.viewport });
    const { shows, button } = inboxOf(page);
    await page.getByText('Nothing happened, and nothing waits').waitFor();
    await asks(agent, 'Choose a region', 'Approve the refund');
    await agent.resolves('Choose a region').expect(200);
    await agent.reports();

    await page.getByRole('radio', { name: 'Last 7 days' }).click();
    await page.getByRole('region', { name: 'Still waiting' }).getByText('Approve the refund').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await page.getByRole('link', { name: '2 Asks that came' }).click();
    await shows('Choose a region', 'Approve the refund');
    await page.goBack();
    await page.getByRole('link', { name: '1 Asks settled' }).click();
    await shows('Choose a region');
    await page.goBack();

    await button('Custom…').click();
    await page.getByLabel('From', { exact: true }).fill('2020-05-01T18:00');
    await page.getByLabel('To', { exact: true }).fill('2020-05-04T09:00');
    await button('Apply').click();
    await page.getByRole('link', { name: '0 Asks that came' }).waitFor();
    expect(new URL(page.url()).searchParams.get('since')).toBe('2020-05-01T18:00:00.000Z');
  });

  test('an admin schedules one, and sends it now', async ({ visit }) => {
    const receiver = await startReceiver();
    // It is hours from 09:00 there, so no scheduled digest comes as well.
    const timezoneId = new Date().getUTCHours() < 12 ? 'America/Vancouver' : 'Europe/Lisbon';
    const page = await visit('/forwarding', { timezoneId });
    const { button, says } = inboxOf(page);
    await button('Add a destination').click();
    await page.getByLabel('Incoming webhook').fill(receiver.url);
    await page.getByLabel('Name').fill('Mornings');
    await page.getByLabel('Send it a digest').check();
    await page.getByLabel('Fri').uncheck();
    await page.getByLabel('Digests only').check();
    await button('Add destination').click();
    await page.getByText(RegExp(`Digests only .* on Mon, Tue, Wed, Thu at 09:00 ${timezoneId}`)).waitFor();

    await button('Manage Mornings').click();
    await page.getByRole('menuitem', { name: 'Send a digest now' }).click();

    await says('The digest was sent');
    expect(receiver.json()).toMatchObject([{ text: expect.stringContaining(`(${timezoneId})`) }]);
  });
});
