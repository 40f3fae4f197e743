import { describe, expect } from 'vitest';
import type { Admin } from '../support/actors.ts';
import { axeFindings, PHONE } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, asks, inboxOf, postMany, test } from './inbox-page.ts';

/** The page of a blocker that has ended asks where it went, and the server may not know it. */
const ENDED = { expectedErrors: /status of 404 .*\/blockers\// };

const addAgents = (admin: Admin, count: number, fields = {}) =>
  Promise.all(Array.from({ length: count }, () => admin.addAgent(fields)));
const titlesIn = (admin: Admin) => async () => (await admin.cards()).map(({ title }) => title);
const membersIn = (pane) => pane.locator('section', { hasText: 'triaged as one' }).getByRole('listitem');
const linksIn = (within) =>
  within.locator('a[target]').evaluateAll((all) => all.map((a) => a.getAttribute('href')));

describe.skipIf(lacks('chromium'))('asks that are only alike', () => {
  test('two refunds are two rows, and archiving one leaves the other', async ({ visit, agent, admin }) => {
    const [small, large] = [
      'Approve refund of $40 for order 1182',
      'Approve refund of $95,000 for order 2002',
    ];
    await (await admin.addAgent()).reports(ask(large, { group_key: 'refund-2002' }));
    await agent.reports(ask(small, { group_key: 'refund-1182' }));
    const { shows, press } = inboxOf(await visit());
    await shows(small, large);

    await press('j', 'e');
    await shows(large);
    await expect.poll(titlesIn(admin)).toEqual([large]);
  });

  test("two approvals with one key keep their own links, and a blocker of them has neither's", async ({
    visit,
    agent,
    admin,
  }) => {
    const other = await admin.addAgent();
    const [typo, drop] = ['Approve README typo fix?', 'Drop the production orders table?'];
    const [typoLink, dropLink] = ['https://ci.example/typo', 'https://ci.example/drop'];
    async function bothAsk(fields = {}) {
      const approval = (url: string) => ({
        group_key: 'approval',
        actions: [{ label: 'Approve', url }],
        ...fields,
      });
      await agent.reports(ask(typo, { priority: 'low', body: 'One letter', ...approval(typoLink) }));
      await other.reports(ask(drop, { priority: 'urgent', body: 'Every order', ...approval(dropLink) }));
    }
    await bothAsk();
    const page = await visit();
    const { shows, row, rows, pane, press, reads } = inboxOf(page);
    await shows(drop, typo);
    expect([await linksIn(row(drop)), await linksIn(row(typo))]).toEqual([[dropLink], [typoLink]]);

    const obstacle = '<b>change</b> freeze';
    await bothAsk({ blocked_on: obstacle });
    await shows(obstacle);
    await press('j', 'o');
    await reads(obstacle);
    const item = (title: string) => pane.getByRole('listitem').filter({ hasText: title });
    expect([await linksIn(item(drop)), await linksIn(item(typo))]).toEqual([[dropLink], [typoLink]]);
    expect(await linksIn(pane)).toHaveLength(2);
    expect(await linksIn(rows)).toEqual([]);
    expect(await pane.textContent()).not.toMatch(/One letter|Every order/);

    await item(drop).getByText(drop).click();
    await pane.getByRole('definition').getByText(obstacle).waitFor();
    expect(page.context().pages()).toHaveLength(1);
  });

  test("one agent's keyless deploys to two regions are two rows", async ({ visit, agent }) => {
    const titles = ['Approve deploy to us-east-1?', 'Approve deploy to eu-west-1?'];
    for (const title of titles) await agent.reports(ask(title, { group_key: undefined }));
    await inboxOf(await visit()).shows(...titles.toReversed());
  });
});

describe.skipIf(lacks('chromium'))('blockers', () => {
  test('agents that stop on one thing are one row, which opens to its cards and is triaged as one', async ({
    visit,
    admin,
    agent,
  }) => {
    const agents = await addAgents(admin, 60);
    await agent.reports(ask('Choose a region'));
    for (const each of agents.slice(0, 2)) await each.reports(ask('The token expired'));
    await Promise.all(agents.slice(2).map((each) => each.reports(ask('The token expired'))));
    const page = await visit();
    const inbox = inboxOf(page);
    await inbox.shows('The token expired', 'Choose a region');
    await inbox.rows.getByText('60 agents').waitFor();

    await inbox.press('j');
    await agents[0].resolves('The token expired').expect(200);
    await inbox.pane.getByText('59 cards, triaged as one').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await inbox.pane.getByRole('link', { name: agents[1].record.name }).click();
    await inbox.pane.getByRole('heading', { name: 'Details' }).waitFor();

    await inbox.press('j', 'k', 'e');
    await expect.poll(() => admin.cards()).toMatchObject([{ title: 'Choose a region' }]);
    await inbox.press('z');
    await expect.poll(() => admin.cards()).toHaveLength(60);
  });

  test('an urgent ask that joins a low blocker makes its row urgent and first', async ({
    visit,
    agent,
    admin,
  }) => {
    const [late, ...early] = await addAgents(admin, 3);
    for (const each of early)
      await each.reports(ask('Cannot lint', { blocked_on: 'mirror', priority: 'low' }));
    await asks(agent, 'Choose a region');
    const { shows, row } = inboxOf(await visit());
    await shows('Choose a region', 'mirror');

    await late.reports(ask('Cannot ship the fix', { blocked_on: 'mirror', priority: 'urgent' }));
    await shows('mirror', 'Choose a region');
    await expect.poll(() => row('mirror').textContent()).toMatch(/3 agents.*Urgent/);
  });

  test('its page outlasts its first card, and leads to its last', async ({ visit, agent: _, admin }) => {
    const agents = await addAgents(admin, 20);
    const cards = [];
    for (const [n, each] of agents.entries())
      cards.push(await each.reports(ask(`Job ${n} stopped`, { group_key: 'job', blocked_on: 'vault' })));
    const { cause } = (await admin.cards())[0];
    const releasedLink = `/?card=blocker-${cards[0].id}`;
    const page = await visit(releasedLink, ENDED);
    const { pane, row, reads } = inboxOf(page);
    const goTo = (path: string) => page.goto(new URL(path, page.url()).href);
    await pane.getByText('20 agents').waitFor();
    await page.waitForURL(`**/?card=blocker-${cause}`);

    await agents[0].resolves('job').expect(200);
    for (const arrive of [() => {}, () => page.reload(), () => goTo(releasedLink)]) {
      await arrive();
      await pane.getByText('19 agents').waitFor();
      await pane.getByText('1 agent has resolved its ask').waitFor();
      await expect.poll(() => row('vault').textContent()).toMatch(/19 agents.*1 resolved/);
    }

    await Promise.all(agents.slice(1, -1).map((each) => each.resolves('job').expect(200)));
    await reads('Job 19 stopped');
    await goTo(releasedLink);
    await reads('Job 19 stopped');

    await agents[19].resolves('job').expect(200);
    await pane.getByText('This is no longer a blocker').waitFor();
  });

  test('it spans fleets and counts as one row, and a filter cuts it down to what matches', async ({
    visit,
    agent,
    admin,
  }) => {
    const agents = [
      ...(await addAgents(admin, 3, { fleet: 'shop' })),
      ...(await addAgents(admin, 2, { fleet: 'labs' })),
    ];
    await asks(agent, 'Choose a region');
    for (const [n, each] of agents.entries())
      await each.reports(ask(`Job ${n}`, { blocked_on: 'registry', tags: [n % 2 ? 'odd' : 'even'] }));
    const page = await visit();
    const { row, nav, press, shows } = inboxOf(page);
    const rowSays = (text: RegExp) => expect.poll(() => row('registry').textContent()).toMatch(text);
    await rowSays(/5 agents\s*2 fleets · same obstacle/);
    await expect.poll(() => page.title()).toBe('(2) Needs you · Agent Center');
    expect(await nav('Needs you').textContent()).toMatch(/\D2$/);
    expect(await page.locator('main header').first().textContent()).toMatch(/Needs you\s*2\b/);

    await press('j', 'm');
    await page
      .getByRole('dialog')
      .getByText(/^\s*Matches/)
      .waitFor();
    const valueOf = (label: string) =>
      page.getByRole('dialog').getByLabel(label, { exact: true }).inputValue();
    expect([await valueOf('Fleet'), await valueOf('Type')]).toEqual(['', 'input.needed']);

    await page.goto(new URL('/?fleet=shop', page.url()).href);
    await rowSays(/3 agents\s*shop/);
    await page.goto(new URL('/?tag=odd', page.url()).href);
    await rowSays(/2 agents.*2 of 5 asks/);
    await press('j', 'e');
    await shows();
    await expect.poll(titlesIn(admin)).toEqual(['Job 4', 'Job 2', 'Job 0', 'Choose a region']);
  });

  test('rows are merged and asks detached, and each is undone at once or later', async ({ visit, agent }) => {
    await asks(agent, 'One', 'Two', 'Three', 'Four');
    const page = await visit('/', ENDED);
    const { shows, press, says, pane, button, rows, row, titles } = inboxOf(page);
    const holds = (count: number) => pane.getByText(`${count} cards, triaged as one`).waitFor();
    await shows('One', 'Two', 'Three', 'Four');

    await press('j', 'Shift+J', 'g');
    await says('Merged');
    await holds(2);
    await expect.poll(() => rows.count()).toBe(3);
    await press('z');
    await shows('One', 'Two', 'Three', 'Four');

    await press('Home', 'Shift+J', 'Shift+J');
    await button('Merge into one blocker').click();
    await holds(3);
    await pane
      .getByRole('listitem')
      .filter({ hasText: 'Two' })
      .getByRole('button', { name: 'Detach' })
      .click();
    await says('Detached');
    await holds(2);
    await row('Two').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await press('z');
    await holds(3);

    await pane.getByRole('link', { name: 'Two' }).click();
    await button('Detach').click();
    await expect.poll(async () => (await titles()).slice(1)).toEqual(['Two', 'Four']);
    await page.reload();
    await button('Put back').click();
    await pane.getByText('One of 3 asks').getByRole('link').click();
    await button('Split').click();
    await shows('One', 'Two', 'Three', 'Four');
  });

  test('one of many pages is a row with the right figures, and is triaged without loading its cards', async ({
    visit,
    agent,
    admin,
  }) => {
    const other = await admin.addAgent();
    await asks(agent, 'Behind');
    await postMany(agent, 700, (n) => ask(`Shard ${n}`, { blocked_on: 'warehouse' }));
    await other.reports(ask('Report', { blocked_on: 'warehouse' }));
    const page = await visit('/activity');
    const { shows, press, says, row, pane, button } = inboxOf(page);
    await page.getByText('Live', { exact: true }).waitFor();
    let pages = 0;
    page.on('request', (request) => /notifications\?.*category=attention/.test(request.url()) && pages++);
    await press('1');
    await shows('warehouse', 'Behind');
    expect(await row('warehouse').textContent()).toMatch(/2 agents.*701 asks/);
    expect(pages).toBe(2);

    await press('j');
    await expect.poll(() => membersIn(pane).count()).toBe(50);
    await button('Show more').click();
    await pane.getByText('Shard 99', { exact: true }).waitFor();
    await pane.getByRole('article').focus();

    // Opening marks it read, which raises its cards' versions before the archive is sent.
    await press('Enter', 'e');
    await shows('Behind');
    await expect.poll(titlesIn(admin)).toEqual(['Behind']);
    await says('701 cards');
    await press('z');
    await shows('warehouse', 'Behind');
    await expect.poll(async () => (await admin.facets()).counts).toMatchObject({ attention: 702, unread: 1 });
    await expect.poll(() => row('warehouse').textContent()).toContain('701 asks');
  });

  test("archiving one fleet's part of a large blocker leaves the rest, and an ask that joined unseen", async ({
    visit,
    agent,
    admin,
  }) => {
    await (await admin.addAgent({ fleet: 'labs' })).reports(ask('Elsewhere', { blocked_on: 'lake' }));
    await postMany(agent, 300, (n) => ask(`Shard ${n}`, { blocked_on: 'lake' }));
    const page = await visit('/?fleet=default');
    const { shows, press, says, button } = inboxOf(page);
    await page.locator('[role=grid][aria-rowcount="1"]').waitFor();

    await press('j', 'x');
    await page.getByText('All 300 cards selected').waitFor();
    await agent.reports(ask('Unseen', { blocked_on: 'lake' }));
    await button('1 new').waitFor();
    await press('e');

    await says('Archived: 300 cards');
    expect(await titlesIn(admin)()).toEqual(['Unseen', 'Elsewhere']);
    await shows('Unseen');
  });

  test('a link to a blocker that was merged leads to the merged one', async ({ visit, agent, admin }) => {
    const [alone] = await asks(agent, 'Alone');
    await postMany(agent, 2, (n) => ask(`Job ${n}`, { blocked_on: 'proxy' }));
    const { cause } = (await admin.cards())[0];
    await admin.post('/blockers/merge', { ids: [cause, alone.id] }).expect(200);
    const { pane } = inboxOf(await visit(`/?card=blocker-${cause}`));
    await pane.getByText('3 cards, triaged as one').waitFor();
  });

  test('the asks of a large blocker that were never loaded show once the others are gone', async ({
    visit,
    agent,
    admin,
  }) => {
    await agent.reports(ask('Oldest', { blocked_on: 'queue' }));
    await postMany(agent, 200, (n) => ask(`Shard ${n}`, { blocked_on: 'queue' }));
    const page = await visit();
    await page.locator('[role=grid][aria-rowcount="1"]').waitFor();

    await admin.post('/notifications/bulk', { action: 'archive', filter: { q: 'Shard' } }).expect(200);
    await inboxOf(page).shows('Oldest');
  });

  test('on a phone, a link opens it though its row is not loaded', async ({ visit, agent, admin }) => {
    for (const each of await addAgents(admin, 2))
      await each.reports(ask('W'.repeat(200), { blocked_on: 'signing key', priority: 'low' }));
    const { cause } = (await admin.cards())[0];
    await postMany(agent, 120, (n) => ask(`Ask ${n}`));
    const page = await visit(`/?card=blocker-${cause}`, { ...PHONE, ...ENDED });
    const { pane, reads, button } = inboxOf(page);
    await reads('signing key');
    await expect.poll(() => membersIn(pane).count()).toBe(2);
    expect(await pane.getByRole('article').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect(await axeFindings(page)).toEqual([]);

    await button('Archive').tap();
    await expect.poll(() => admin.cards({ priority: 'low' })).toEqual([]);
  });
});
