import { describe, expect } from 'vitest';
import { axeFindings, test } from '../support/browser.ts';
import { PASSWORD } from '../support/deployments.ts';
import { lacks } from '../support/programs.ts';

describe.skipIf(lacks('chromium'))('the session', () => {
  test('signing in leads to the page that was asked for, and signing out reaches every tab', async ({
    visit,
  }) => {
    const page = await visit('/archived', { signedIn: false, expectedErrors: /status of 401/ });
    await page.getByLabel('Password').fill('a guess');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('That is not the password').waitFor();
    expect(await axeFindings(page)).toEqual([]);

    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Archived', exact: true }).waitFor();
    const other = await page.context().newPage();
    await other.goto(page.url());
    await other.getByText('Live', { exact: true }).waitFor();

    await page.getByRole('button', { name: 'Settings' }).click();
    expect(await axeFindings(page)).toEqual([]);
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await Promise.all([page, other].map((tab) => tab.getByLabel('Password').waitFor()));

    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.getByText('Live', { exact: true }).waitFor();
  });
});
