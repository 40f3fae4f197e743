import type { Page } from 'playwright-core';
import { describe, expect } from 'vitest';
import { axeFindings, PHONE } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { startReceiver } from '../support/receiver.ts';
import { ask, asks, delayTriage, inboxOf, postMany, test as base } from './inbox-page.ts';

function teamInboxOf(page: Page) {
  const inbox = inboxOf(page);
  const owner = inbox.pane.getByRole('group', { name: 'Owner' });
  return {
    ...inbox,
    page,
    owner,
    ownerIs: (text: string) => expect.poll(() => owner.getByRole('status').textContent()).toBe(text),
    ownerOf: (title: string) => () =>
      inbox
        .row(title)
        .getByTitle(/^Taken by/)
        .locator('bdi')
        .allTextContents(),
    mineCount: async () => (await inbox.nav('Mine').textContent()).replace('Mine', ''),
  };
}

const test = base.extend<{ signIn: (viewer, options?: object) => Promise<ReturnType<typeof teamInboxOf>> }>({
  signIn: ({ visit }, use) =>
    use(async ({ record }, options = {}) => {
      const page = await visit('/', { signedIn: false, expectedErrors: /status of 401 .*\/me$/, ...options });
      await page.getByLabel('Password or viewer token').fill(record.token);
      await page.keyboard.press('Enter');
      await page.getByRole('heading', { name: 'Needs you', exact: true }).waitFor();
      return teamInboxOf(page);
    }),
});

describe.skipIf(lacks('chromium'))('a team', () => {
  test('three people work an ask, while one that nobody takes escalates', async ({ signIn, admin }) => {
    const fleet = 'shop';
    const agent = await admin.addAgent({ fleet });
    const add = (label: string, role: string) => admin.addViewer({ label, role, fleets: [fleet] });
    const viewers = await Promise.all([
      add('ada', 'fleet_admin'),
      add('ben', 'responder'),
      add('cy', 'reader'),
    ]);
    const receiver = await startReceiver();
    const [lead] = viewers;
    for (const name of ['first', 'second', 'third']) {
      const destination = { kind: 'webhook', name, url: `${receiver.url}/${name}`, match: { fleet } };
      await admin.post('/destinations', { ...destination, escalations_only: name !== 'first' }).expect(201);
    }
    const escalate = (name: string, min_priority: string, ...afters: string[]) => {
      const steps = afters.map((after, step) => ({ after, destination: ['second', 'third'][step] }));
      return lead.post('/escalations', { name, match: { fleet }, min_priority, steps }).expect(201);
    };
    await escalate('Office hours', 'min', '90m');
    await escalate('Urgent', 'urgent', '1s', '2s');

    const [ada, ben, cy] = await Promise.all(viewers.map((viewer) => signIn(viewer)));
    const writesOfReader: string[] = [];
    cy.page.on('request', (request) => {
      if (request.method() !== 'GET' && !request.url().endsWith('/seen')) writesOfReader.push(request.url());
    });
    const [refund, disk] = ['Approve the refund?', 'The disk is full'];
    await agent.reports(ask(refund));
    await agent.reports(ask(disk, { priority: 'urgent' }));
    for (const person of [ada, ben, cy]) await person.shows(disk, refund);

    await cy.row(refund).click();
    await cy.owner.getByText('Escalates to second in 1h').waitFor();
    await cy.press('t', 'e', 'u', 's', 'm', 'x', 'a');
    for (const name of ['Take', 'Assign', 'Archive', 'Mute like this', 'Select all that match'])
      expect(await cy.button(name).count(), name).toBe(0);

    // One person's click reads it for everyone, and leaves it new to the others.
    await ada.row(refund).click();
    await ben.row(refund).getByText('Unread').waitFor({ state: 'detached' });
    await ben.row(refund).getByText('New to you').waitFor();
    await ben.row(refund).click();
    await ben.row(refund).getByText('New to you').waitFor({ state: 'detached' });

    const racers = [
      { ...ada, name: 'ada' },
      { ...ben, name: 'ben' },
    ];
    const releases = await Promise.all(racers.map(({ page }) => delayTriage(page, 'continue')));
    for (const { button, ownerIs } of racers) {
      await button('Take').click();
      await ownerIs('You have this');
    }
    for (const release of releases) release();
    const taken = () => admin.cards({ fleet, q: refund });
    await expect.poll(taken).toMatchObject([{ owner: expect.any(String) }]);
    const [{ owner }] = await taken();
    const [winner, loser] = owner === 'viewer:ada' ? racers : racers.toReversed();
    await loser.says(`${winner.name} has this already`);
    for (const { ownerIs } of [loser, cy]) await ownerIs(`${winner.name} has this`);
    expect(await cy.owner.textContent()).not.toContain('Escalates');
    await expect.poll(winner.mineCount).toBe('1');

    const note = 'The bank has confirmed it.';
    await winner.pane.getByRole('textbox').fill(note);
    await winner.button('Add note').click();
    await cy.pane.getByText(note).waitFor();
    await cy.row(refund).getByRole('img', { name: '1 note' }).waitFor();
    expect(await cy.pane.getByRole('textbox').count()).toBe(0);

    await winner.button('Assign').click();
    await expect
      .poll(() => winner.page.getByRole('option').locator('bdi').allTextContents())
      .toEqual(['ada', 'admin', 'ben']);
    expect(await axeFindings(winner.page)).toEqual([]);
    await winner.page.keyboard.type(`@${loser.name.toUpperCase()}`);
    await winner.press('Enter');
    await loser.ownerIs('You have this');
    await expect.poll(winner.mineCount).toBe('');
    await loser.press('6');
    await loser.shows(refund);

    await agent.resolves(refund).expect(200);
    await loser.page.getByText('You have no asks').waitFor();
    for (const { ownerIs, row } of [winner, cy]) {
      await ownerIs(`${loser.name} had this`);
      await row(refund).getByText('Resolved').waitFor();
    }

    const reached = (title: string) => () =>
      receiver.requests.filter(({ body }) => body.includes(title)).map(({ path }) => path);
    await expect
      .poll(() => reached(disk)().filter((path) => path !== '/first'))
      .toEqual(['/second', '/third']);
    expect(reached(disk)()).toContain('/first');
    expect(reached(refund)().filter((path) => path !== '/first')).toEqual([]);
    await cy.row(disk).click();
    await cy.pane.getByRole('listitem').filter({ hasText: 'third' }).first().waitFor();
    expect(await axeFindings(cy.page)).toEqual([]);
    expect(writesOfReader).toEqual([]);
  });

  test('a selection changes hands, but for what is not mine to take', async ({ signIn, admin, agent }) => {
    const { fleet } = agent.record;
    const dee = await admin.addViewer({ label: 'dee', roles: { [fleet]: 'responder', watched: 'reader' } });
    await (await admin.addAgent({ fleet: 'watched' })).reports(ask('Watched'));
    const [, held] = await asks(agent, 'Free', 'Held');
    await admin.triages(held, 'take').expect(200);
    // More than a page, so that the blocker's row stands for cards that are not loaded.
    await postMany(agent, 120, (index) => ask(`Deploy ${index}`, { blocked_on: 'Vault', priority: 'high' }));
    const { page, shows, press, says, row, button, ownerOf, ownerIs, mineCount } = await signIn(dee);
    const owners = async () => {
      const cards = await admin.cards();
      return Object.fromEntries(
        cards.map(({ owner }) => [owner, cards.filter((card) => card.owner === owner).length]),
      );
    };
    await shows('Vault', 'Free', 'Held', 'Watched');
    expect(await row('Watched').getByRole('checkbox').count()).toBe(0);

    await button('Clear all my New marks').click();
    await expect.poll(() => page.getByText('New to you').count()).toBe(0);
    expect((await dee.get('/new')).body.items).toEqual([]);

    await press('Home', 'Shift+J', 'Shift+J', 'Shift+J');
    await page.getByText('122 cards selected').waitFor();
    await button('Take, release or assign').click();
    await page.getByRole('menuitem', { name: 'Take' }).click();
    await says('1 ask did not change: admin has it.');
    expect(await owners()).toEqual({ 'viewer:dee': 121, admin: 1, null: 1 });
    await expect.poll(mineCount).toBe('2');
    await press('z');
    await expect.poll(owners).toEqual({ admin: 1, null: 122 });
    await expect.poll(ownerOf('Vault')).toEqual([]);

    await button('Select all that match').click();
    await press('t');
    await expect.poll(owners).toEqual({ 'viewer:dee': 121, admin: 1, null: 1 });
    await expect.poll(mineCount).toBe('2');
    await press('z');
    await expect.poll(owners).toEqual({ admin: 1, null: 122 });

    await row('Held').click();
    await press('t');
    const dialog = page.getByRole('dialog', { name: 'Take over?' });
    await dialog.getByText('admin has this').waitFor();
    await dialog.getByRole('button', { name: 'Take over' }).click();
    await ownerIs('You have this');
    await press('6');
    await shows('Held');
    await press('j', 'r');
    await shows();
    await press('z');
    await shows('Held');
    await expect.poll(owners).toEqual({ 'viewer:dee': 1, null: 122 });

    await press('1', 'f');
    await page.getByLabel('Filter by').fill('nobody');
    await page.getByRole('option', { name: 'Nobody' }).click();
    await shows('Vault', 'Free', 'Watched');

    // A name in the address is matched as it is typed, also against a card that the stream brings.
    await page.setViewportSize({ ...PHONE.viewport, width: 320 });
    await page.goto(new URL('/?owner=DEE', page.url()).href);
    await shows('Held');
    const [free] = await admin.cards({ q: 'Free' });
    await admin.triages(free, 'assign', { to: 'dee' }).expect(200);
    await shows('Free', 'Held');
    await row('Free').click();
    await button('Release').click();
    await expect.poll(owners).toEqual({ 'viewer:dee': 1, null: 122 });
  });
});
