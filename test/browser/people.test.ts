import { describe, expect } from 'vitest';
import { axeFindings, test } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, inboxOf } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('people', () => {
  test('a viewer signs in with a token, sees what is new, follows a change of role, and is signed out by the admin', async ({
    visit,
    admin,
  }) => {
    const card = await (await admin.addAgent({ fleet: 'payments' })).reports(ask('Refund?'));
    await admin.triages(card, 'read').expect(200);
    const alice = await admin.addViewer({ label: 'alice', fleets: ['payments'], role: 'reader' });
    const page = await visit('/', { signedIn: false, expectedErrors: /status of 401/ });
    const inbox = inboxOf(page);
    await page.getByLabel('Password or viewer token').fill(`${alice.record.token} `);
    await inbox.button('Sign in').click();
    await inbox.row('Refund?').getByText('New to you').waitFor();
    await expect.poll(async () => (await alice.get('/new')).body.items).toEqual([]);
    expect(await inbox.nav('Mine').count()).toBe(0);

    await admin.patch('/viewers/alice', { role: 'responder' }).expect(200);
    await inbox.nav('Mine').waitFor();
    expect(await inbox.nav('People').count()).toBe(0);

    const people = await visit('/people');
    const row = people.getByRole('listitem').filter({ hasText: 'alice' });
    await row.getByText('responder in payments · 1 session').waitFor();
    expect(await axeFindings(people)).toEqual([]);
    await row.getByRole('button', { name: 'Sign out alice' }).click();
    await people.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await row.getByText('Revoked').waitFor();

    await inbox.button('Sign in').waitFor();
  });
});
