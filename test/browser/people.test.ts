import { describe, expect } from 'vitest';
import { axeFindings, test } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, inboxOf } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('people', () => {
  test('a viewer signs in with a token, follows a change of role, and is signed out by the admin', async ({
    visit,
    admin,
  }) => {
    await (await admin.addAgent({ fleet: 'payments' })).reports(ask('Refund?'));
    const { record } = await admin.addViewer({ label: 'alice', fleets: ['payments'] });
    const page = await visit('/', { signedIn: false, expectedErrors: /status of 401/ });
    const inbox = inboxOf(page);
    await page.getByLabel('Password or viewer token').fill(`${record.token} `);
    await inbox.button('Sign in').click();
    await inbox.shows('Refund?');

    await admin.patch('/viewers/alice', { role: 'fleet_admin' }).expect(200);
    await inbox.nav('Audit log').waitFor();
    expect(await inbox.nav('People').count()).toBe(0);

    const people = await visit('/people');
    const row = people.getByRole('listitem').filter({ hasText: 'alice' });
    await row.getByText('fleet_admin in payments · 1 session').waitFor();
    expect(await axeFindings(people)).toEqual([]);
    await row.getByRole('button', { name: 'Sign out alice' }).click();
    await people.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await row.getByText('Revoked').waitFor();

    await inbox.button('Sign in').waitFor();
  });
});
