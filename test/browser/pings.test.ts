import { createHmac } from 'node:crypto';
import { describe, expect } from 'vitest';
import { axeFindings } from '../support/browser.ts';
import { startPagerDuty } from '../support/pagerduty.ts';
import { lacks } from '../support/programs.ts';
import { startDevice, startReceiver } from '../support/receiver.ts';
import { ask, inboxOf, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('pings', () => {
  test('an admin adds a webhook, tests it, reads its log and deletes it', async ({ visit }) => {
    const receiver = await startReceiver();
    const page = await visit('/forwarding');
    const { button, says } = inboxOf(page);
    await button('Add a destination').click();
    await page.getByRole('radio', { name: 'Webhook' }).click();
    await page.getByLabel('Endpoint').fill(receiver.url);
    await page.getByLabel('Name').fill('Pager');
    expect(await axeFindings(page)).toEqual([]);
    await button('Add destination').click();
    const secret = await page.getByRole('group', { name: 'signing secret' }).locator('pre').innerText();
    await page.mouse.click(5, 5);
    await button('Done').click();
    const row = page.getByRole('listitem').filter({ hasText: 'Pager' });
    await row.getByText('No ping in the last seven days').waitFor();

    receiver.answers.push([503]);
    await button('Test Pager').click();
    await row.getByText('Failing').waitFor();
    await row.getByText(/failed: .*503/).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await button('Test Pager').click();
    await says('The test was sent');
    await row.getByText('Last pinged just now').waitFor();
    expect(await row.getByText('Failing').count()).toBe(0);
    const [{ headers, body }] = receiver.requests;
    const hmac = createHmac('sha256', Buffer.from(secret.slice(6), 'base64'));
    expect(headers['webhook-signature']).toContain(
      hmac.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`).digest('base64'),
    );

    await button('Manage Pager').click();
    await page.getByRole('menuitem', { name: 'Show the log' }).click();
    await page.getByRole('dialog').getByText('201 Created').waitFor();
    await button('Close').click();
    await button('Manage Pager').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button('Delete').click();
    await page.getByText('Nothing is forwarded').waitFor();
  });

  test('an admin adds PagerDuty for escalations only, and confirms its test', async ({ visit, admin }) => {
    const { url, routing_key, statuses } = await startPagerDuty();
    const page = await visit('/forwarding');
    const { button, says } = inboxOf(page);
    await button('Add a destination').click();
    await page.getByRole('radio', { name: 'PagerDuty' }).click();
    await page.getByLabel('Address').fill(url);
    await page.getByLabel('Integration key').fill(routing_key);
    await page.getByLabel('Name').fill('On call');
    await page.getByLabel('Escalations only').check();
    await button('Add destination').click();
    await page.getByRole('listitem').getByText('Escalations only').waitFor();
    await button('Test On call').click();
    await button('Send the test').click();

    await says('The test was sent');
    await expect.poll(statuses).toEqual(['resolved']);
    await admin.delete(`/destinations/${(await admin.get('/destinations')).body.items[0].id}`).expect(204);
  });

  test('a browser turns push on, sets quiet hours, and its service worker shows what the server sent', async ({
    visit,
    admin,
    agent,
    deployment,
  }) => {
    const device = await startDevice();
    const page = await visit('/push', { permissions: ['notifications'], timezoneId: 'Asia/Tokyo' });
    const { button } = inboxOf(page);
    // Chromium's own push service is out of reach, so the stand-in gives the subscription and passes the push on.
    await page.evaluate((json) => {
      PushManager.prototype.subscribe = async () => ({ toJSON: () => json }) as any;
    }, device.subscription);
    await button('Push to this device').click();
    await page.getByText('Urgent only').waitFor();

    await agent.reports(ask('Disk full', { priority: 'urgent', body: 'On db-1' }));
    await expect.poll(device.pushes).toHaveLength(1);
    const devtools = await page.context().newCDPSession(page);
    const registered = new Promise<any>((resolve) =>
      devtools.on(
        'ServiceWorker.workerRegistrationUpdated',
        ({ registrations: [first] }) => first && resolve(first),
      ),
    );
    await devtools.send('ServiceWorker.enable');
    const { registrationId } = await registered;
    const [worker] = page.context().serviceWorkers();
    // A headless browser has no screen for notifications and no icon for a badge, so both calls are recorded.
    await worker.evaluate(`registration.showNotification = async (...shown) => void (self.shown = shown)`);
    await worker.evaluate(`navigator.setAppBadge = async (count) => void (self.badge = count)`);
    await devtools.send('ServiceWorker.deliverPushMessage', {
      origin: deployment.server.url,
      registrationId,
      data: JSON.stringify(device.pushes()[0]),
    });
    await expect
      .poll(() => worker.evaluate('self.shown'))
      .toMatchObject([
        `${agent.record.name}: Disk full`,
        { body: 'On db-1', data: expect.stringContaining(`${deployment.server.url}/?card=`) },
      ]);
    expect(await worker.evaluate('self.badge')).toBe(device.pushes()[0].badge);
    expect(await devtools.send('Page.getAppManifest')).toMatchObject({
      errors: [],
      manifest: { name: 'Agent Center' },
    });

    device.answers.push([403]);
    await agent.reports(ask('Disk gone', { priority: 'urgent' }));
    await expect
      .poll(async () => (await admin.get('/devices')).body.items[0].last_ping.status)
      .toBe('failed');

    await button(/^Edit/).click();
    await page.getByLabel('Quiet hours').check();
    expect(await axeFindings(page)).toEqual([]);
    await button('Save').click();
    await page.getByText('Quiet from 22:00 to 07:00, Asia/Tokyo').waitFor();
    await page.getByText('Failing').waitFor();
    await button(/^Remove/).click();
    await page.getByText('No device gets pushes').waitFor();
    expect((await admin.get('/devices')).body.items).toEqual([]);
  });
});
