import { gzipSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { axeFindings, PHONE } from '../support/browser.ts';
import { startEmbedded } from '../support/deployments.ts';
import { Admin } from '../support/actors.ts';
import { lacks } from '../support/programs.ts';
import { ask, asks, inboxOf, postMany, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('reading the feed', () => {
  test('a newcomer to an open server is led to connect, then to the first card', async ({
    visit,
    onTestFinished,
  }) => {
    const { site, server, destroy } = await startEmbedded({ ADMIN_PASSWORD: undefined });
    onTestFinished(destroy);
    const page = await visit('/', { url: server.url, signedIn: false });
    const { row } = inboxOf(page);
    const connect = page.getByRole('main').getByRole('link', { name: 'Connect an agent' });
    expect(await connect.getAttribute('href')).toBe('/connect');

    const agent = await new Admin(site).addAgent();
    await agent.reports();
    await agent.reports();
    await page.getByRole('region', { name: 'New activity' }).getByText('×2').waitFor();
    expect(await axeFindings(page)).toEqual([]);

    await page.getByRole('link', { name: 'See 1 new in Activity' }).click();
    await row('Backup failed').getByText('×2').waitFor();
  });

  test('arrivals show at once, but never move the row being read', async ({ visit, agent, admin }) => {
    const page = await visit();
    const { shows, press, row, button, reads } = inboxOf(page);
    await page.getByText(/Nothing needs you|No agent has posted/).waitFor();
    const [, two] = await asks(agent, 'One', 'Two', 'Three');
    await shows('One', 'Two', 'Three');
    await expect.poll(() => page.title()).toBe('(3) Needs you · Agent Center');
    expect(decodeURIComponent(await page.locator('link[rel=icon]').getAttribute('href'))).toContain(
      '>3</text>',
    );

    await admin.triages(two, 'read');
    await press('End');
    await reads('Three');
    const place = await row('Three').boundingBox();
    await asks(agent, 'New', 'Two');
    await agent.resolves('One');
    await row('One').getByText('Resolved').waitFor();
    await row('Two').getByText('Came back').waitFor();
    expect(await row('Three').boundingBox()).toEqual(place);

    await button('2 new').click();
    await shows('New', 'Two', 'Three');
    await press('Escape');
    await agent.reports(ask('Minor', { priority: 'low' }));
    await shows('New', 'Two', 'Three', 'Minor');
  });

  test('a scrolled list holds arrivals until it is back at the top', async ({ visit, agent }) => {
    await postMany(agent, 40, (n) => ask(`Ask ${n}`));
    const page = await visit();
    const { rows, row, button, titles } = inboxOf(page);
    await rows.first().hover();
    await page.mouse.wheel(0, 900);
    await row('Ask 39').waitFor({ state: 'detached' });

    await asks(agent, 'New');
    await button('1 new').waitFor();
    await page.mouse.wheel(0, -2000);
    await expect.poll(async () => (await titles())[0]).toBe('New');
  });

  test('search, filters and the open card live in the URL', async ({ visit, agent, admin }) => {
    const other = await admin.addAgent({ name: 'Night Shift' });
    await agent.reports(ask('Disk at 100%'));
    await other.reports(ask('Rotate keys', { tags: ['Ops'] }));
    const card = await other.reports(ask('Disk is slow', { tags: ['ops'] }));
    const page = await visit();
    const { shows, press, reads } = inboxOf(page);
    await shows('Disk is slow', 'Rotate keys', 'Disk at 100%');

    await press('/', ...'DISK', 'Enter');
    await shows('Disk is slow', 'Disk at 100%');
    await press('f');
    await page.getByRole('option', { name: 'Agent' }).click();
    await page.getByRole('option', { name: 'Night Shift 2' }).waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await page.getByLabel('Filter by').fill('night');
    await press('Enter');
    await shows('Disk is slow');

    await agent.reports(ask('Disk of another agent'));
    await other.reports(ask('Backup', { body: 'The disk is gone' }));
    await shows('Backup', 'Disk is slow');
    await press('End');
    await page.waitForURL(`**/?q=DISK&agent=night-shift&card=${card.id}`);
    await page.reload();
    await shows('Backup', 'Disk is slow');
    await reads('Disk is slow');

    await page.getByRole('link', { name: 'ops', exact: true }).click();
    await page.getByRole('link', { name: 'Remove the filter Agent Night Shift' }).click();
    await page.getByRole('searchbox').fill('');
    await shows('Disk is slow', 'Rotate keys');
    await page.getByRole('searchbox').fill('nothing of the kind');
    await page.getByRole('link', { name: 'Clear the filters' }).click();
    await expect.poll(() => page.getByRole('row').count()).toBe(5);
  });

  test('the pane has the body, links, metadata and every occurrence', async ({ visit, agent }) => {
    await postMany(agent, 119, (n) =>
      ask(`Try ${n + 1}`, { group_key: 'retry', body: `Attempt *${n + 1}*` }),
    );
    const card = await agent.reports(
      ask('Giving up', {
        group_key: 'retry',
        body: '**Bold** and `code`\n\n1. first\n\n| a | b |\n|---|---|\n| 1 | 2 |',
        actions: [{ label: 'Approve', url: 'https://ci.example/approve' }],
        metadata: { region: 'eu-west', limits: { cpu: 2 } },
      }),
    );
    const page = await visit(`/?card=${card.id}`);
    const { pane, button } = inboxOf(page);

    await pane.getByRole('heading', { name: /Fired 120 times since/ }).waitFor();
    await pane.getByRole('img', { name: /100 occurrences since/ }).waitFor();
    expect(await pane.locator('.markdown :is(strong, code, li, td)').allTextContents()).toEqual([
      'Bold',
      'code',
      'first',
      '1',
      '2',
    ]);
    expect(await pane.getByRole('link', { name: 'Approve' }).getAttribute('href')).toBe(
      'https://ci.example/approve',
    );
    expect(await pane.textContent()).toMatch(/"cpu": 2.*eu-west/s);
    expect(await axeFindings(page)).toEqual([]);

    for (const oldest of [71, 21, 1]) {
      await button('Show earlier').click();
      await pane.getByText(`Try ${oldest}`, { exact: true }).waitFor();
    }
    await pane.getByText('Try 1', { exact: true }).click();
    await pane.getByText('Attempt 1', { exact: true }).waitFor();
    await agent.reports(ask('Trying again', { group_key: 'retry' }));
    await pane.getByRole('heading', { name: /Fired 121 times/ }).waitFor();
  });

  test("an agent's text stays text, and inside its box", async ({ visit, agent: _, admin }) => {
    const markup = '<img src=x onerror=alert(1)>';
    const agent = await admin.addAgent({ name: `${markup} ${'ש'.repeat(80)}` });
    const body = [
      `<script>alert(1)</script>\n\nInline ${markup} ![pixel](https://tracker.example/p.png)`,
      '[a](javascript:alert(1)) [b](data:text/html,x) [c](//host.example) [d](/agents) <mailto:a@b.example>',
      `مرحبا بالعالم 👩‍👩‍👧‍👦 ${'w'.repeat(300)}`,
    ].join('\n\n');
    const fields = {
      body,
      tags: [markup, 't'.repeat(100)],
      metadata: { [markup]: 'javascript:alert(1)', long: 'm'.repeat(300) },
    };
    await agent.reports(ask('\u202eשלום 🎉 עולם'));
    await agent.reports(ask('W'.repeat(300), { ...fields, group_key: 'k'.repeat(200), priority: 'urgent' }));

    for (const device of [{}, PHONE]) {
      const page = await visit('/', device);
      const { rows, pane } = inboxOf(page);
      const overflowing = () =>
        page
          .locator('html, main, article, [role=row]')
          .evaluateAll((all) =>
            all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName),
          );
      await rows.nth(1).waitFor();
      expect(await overflowing()).toEqual([]);
      await rows.first().click();
      await pane.getByText('Metadata').waitFor();

      expect(await overflowing()).toEqual([]);
      expect(await page.locator('main :is(img, script)').count()).toBe(0);
      expect(await pane.textContent()).toContain('<script>alert(1)</script>');
      const links = await pane
        .locator('.markdown a, a[target]')
        .evaluateAll((all) => all.map((a) => a.getAttribute('href')));
      expect(links).toEqual(['https://tracker.example/p.png']);
    }
  });

  test('loading, failing and a missing card each say so', async ({ visit, agent }) => {
    await asks(agent, 'One');
    const page = await visit('/snoozed?card=999999', { expectedErrors: /ERR_FAILED|status of 404/ });
    const { nav, button, shows } = inboxOf(page);
    await page.getByText('There is no such card').waitFor();
    let fail;
    const failing = new Promise((resolve) => (fail = resolve));
    await page.route('**/notifications?*', (route) => failing.then(() => route.abort()), { times: 1 });

    await nav('Needs you').click();
    await page.getByRole('status', { name: 'Loading' }).waitFor();
    fail();
    await page.getByRole('alert').getByText('The server cannot be reached.').waitFor();
    expect(await axeFindings(page)).toEqual([]);
    await button('Try again').click();
    await shows('One');
  });

  test('the chosen theme outlasts a reload, and the inbox is under 200 KB of gzipped script', async ({
    visit,
  }) => {
    const page = await visit();
    await page.getByRole('button', { name: 'Settings' }).click();
    await page.getByRole('menuitemradio', { name: 'Dark' }).click();
    const scripts = new Set<string>();
    page.on('request', (request) => request.url().endsWith('.js') && scripts.add(request.url()));
    await page.reload();
    await page.getByText('Live', { exact: true }).waitFor();
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');

    let bytes = 0;
    for (const url of scripts) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(200_000);
    for (const encoding of ['gzip', 'br']) {
      const { headers } = await fetch(
        [...scripts].find((url) => url.includes('/index-')),
        { headers: { 'accept-encoding': encoding } },
      );
      expect(headers.get('content-encoding')).toBe(encoding);
    }
  });
});
