import { createRequire } from 'node:module';
import type { Browser } from 'playwright-core';
import { expect, test } from 'vitest';
import { ask, asks, inboxOf } from '../browser/inbox-page.ts';
import { PASSWORD } from '../support/deployments.ts';
import { ownServer } from '../support/own-server.ts';
import { lacks, pathOf } from '../support/programs.ts';
import { testFolder } from '../support/terminal.ts';
import { scratchProject } from './scratch-project.ts';

// The project's own Playwright opens every page with emulation.setMediaFeaturesOverride, which Firefox 153 lacks.
const project = scratchProject(() => ['playwright-core@1.63']);

/** The server is at an IP address, so without names or a proxy Firefox can reach nothing else. */
const NO_BACKGROUND_NETWORKING = {
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.region.network.url': '',
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
};

/** An ordinary Firefox in a fresh profile. This channel drives it over WebDriver BiDi. */
const launchFirefox = (): Promise<Browser> =>
  createRequire(`${project}/`)('playwright-core').firefox.launch({
    channel: 'moz-firefox',
    executablePath: pathOf('firefox'),
    env: { PATH: process.env.PATH, HOME: testFolder() },
    firefoxUserPrefs: NO_BACKGROUND_NETWORKING,
  });

const own = ownServer();

test.skipIf(lacks('firefox'))("the inbox's main journey in Firefox", async ({ onTestFinished }) => {
  const { admin, server } = own;
  const [agent, other] = [await admin.addAgent(), await admin.addAgent({ name: 'Night Shift' })];
  const stored = (query = {}) =>
    expect.poll(async () => (await admin.cards(query)).map(({ title }) => title));
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  const { shows, reads, says, press, row, button, nav, pane } = inboxOf(page);

  await page.goto(server.url);
  await page.getByLabel('Password').fill(PASSWORD);
  await press('Enter');
  await page.getByText('Live', { exact: true }).waitFor();

  await other.reports(ask('Disk is slow', { body: 'On **db-1**' }));
  await asks(agent, 'Choose a region', 'Approve the deploy', 'Disk is full');
  const all = ['Choose a region', 'Approve the deploy', 'Disk is full', 'Disk is slow'];
  await shows(...all);
  await expect.poll(() => page.title()).toBe('(4) Needs you · Agent Center');

  await row('Choose a region').click();
  await reads('Choose a region');
  await stored({ unread: true }).toEqual(all.slice(1));

  await button('Archive').dblclick();
  await reads('Approve the deploy');
  await stored().toEqual(all.slice(1));

  await press('s');
  await page.getByRole('option', { name: 'In an hour' }).click();
  await says(/Snoozed until/);
  await shows('Disk is full', 'Disk is slow');
  await stored({ snoozed: true }).toEqual(['Approve the deploy']);

  await press('z', 'z');
  await shows(...all);
  await stored().toEqual(all);

  // Firefox has a search of its own on this key.
  await press('/', ...'disk', 'Enter');
  await shows('Disk is full', 'Disk is slow');
  await press('f');
  await page.getByRole('option', { name: 'Agent' }).click();
  await page.getByRole('option', { name: 'Night Shift' }).click();
  await shows('Disk is slow');

  await press('j');
  await page.waitForURL(/\?q=disk&agent=night-shift&card=\d+$/);
  await page.reload();
  await pane.locator('strong').getByText('db-1').waitFor();
  await other.resolves('Disk is slow').expect(200);
  await row('Disk is slow').getByText('Resolved').waitFor();
  await nav('Archived').click();
  await shows('Disk is slow');
  expect(faults).toEqual([]);
});
