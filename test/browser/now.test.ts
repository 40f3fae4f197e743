import type { Page } from 'playwright-core';
import { describe, expect } from 'vitest';
import { Agent } from '../support/actors.ts';
import { axeFindings, PHONE, test } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, inboxOf, postMany } from './inbox-page.ts';

const report = (agent: Agent, run_id: string, fields: object = {}) =>
  agent
    .ingest('/ingest/runs')
    .send({ run_id, ...fields })
    .expect(200);

const paneOf = (page: Page) => page.getByRole('region', { name: 'Run', exact: true });

describe.skipIf(lacks('chromium'))('Now', () => {
  test('runs that wait come first, a row opens to its timeline, and cards lead back to it', async ({
    visit,
    admin,
  }) => {
    const agent = await admin.addAgent({ fleet: 'shop' });
    await report(await admin.addAgent({ fleet: 'other' }), 'elsewhere');
    const page = await visit('/now?fleet=shop', { permissions: ['clipboard-read'] });
    const { shows, row, press, reads, pane: card } = inboxOf(page);
    const pane = paneOf(page);
    await page.getByText('No current run matches').waitFor();

    await report(agent, 'n1', { name: 'Nightly', state: 'working', input_tokens: 1200, output_tokens: 34 });
    await agent.reports({ run_id: 'n1', title: 'Fetched <b>rates</b>' });
    await agent.reports(ask('Which ledger?', { run_id: 'n1' }));
    const session = { folder: '/src/shop', branch: 'main' };
    await report(agent, 's1', { ...session, name: 'Fix cents', state: 'waiting', terminal: 'tmux work:2.1' });
    await report(agent, 's2', { ...session, name: 'Add tests', terminal_link: 'vscode://file/src/shop' });
    await report(agent, 'j1', { name: 'Import', state: 'failed', detail: 'Disk full' });
    await shows('Nightly', 'Fix cents', 'Add tests', 'Import');
    await row('Nightly').getByText('Which ledger?').waitFor();
    expect(await row('Add tests').getByRole('link', { name: 'Open in VS Code' }).getAttribute('href')).toBe(
      'vscode://file/src/shop',
    );

    await press('j', 'j');
    await pane.getByRole('heading', { name: 'Fix cents' }).waitFor();
    await press('c');
    expect(await page.evaluate('navigator.clipboard.readText()')).toBe('work:2.1');
    await press('k');
    await pane.getByText('1,200').waitFor();
    await agent.resolves('Which ledger?');
    await agent.reports({ run_id: 'n2', title: 'Fetched again' });
    await expect
      .poll(() => pane.getByRole('list', { name: 'Steps' }).getByRole('link').allInnerTexts())
      .toEqual(['Fetched <b>rates</b>', 'Which ledger?', 'Which ledger?']);
    expect(await axeFindings(page)).toEqual([]);

    // The card now belongs to a later run, and its first occurrence still to this one.
    await pane.getByRole('link', { name: 'Fetched <b>rates</b>' }).click();
    await reads('Fetched again');
    await card.getByRole('link', { name: 'Run n2' }).waitFor();
    await card.locator('summary', { hasText: 'rates' }).click();
    await card.getByRole('link', { name: 'Run n1' }).click();
    await pane.getByRole('heading', { name: 'Nightly' }).waitFor();

    await page.getByRole('radio', { name: 'Failed' }).click();
    await shows('Import');
    expect(new URL(page.url()).search).toBe('?state=failed');
  });

  test('on a phone, a long list keeps its place while runs come, and Back closes a run', async ({
    visit,
    admin,
  }) => {
    const agent = await admin.addAgent({ fleet: 'many' });
    const start = (name: string, count: number) =>
      postMany(agent, count, (n) => ({ type: 'job.started', title: 'Started', run_id: `${name}-${n}` }));
    await start('early', 450);
    const page = await visit('/now?fleet=many', PHONE);
    const { rows, row, press, titles } = inboxOf(page);
    await rows.first().waitFor();
    await press('End');
    await page.locator('[aria-rowindex="450"].current').waitFor();
    expect(await rows.count()).toBeLessThan(30);

    await press('Home');
    await page.locator('[aria-rowindex="1"]').waitFor();
    await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 2000));
    await page.locator('[aria-rowindex="40"]').waitFor();
    const read = (await titles())[10];
    const place = await row(read).boundingBox();
    const index = Number(await row(read).getAttribute('aria-rowindex'));
    await start('late', 25);
    await expect.poll(() => row(read).getAttribute('aria-rowindex')).toBe(String(index + 25));
    expect(await row(read).boundingBox()).toEqual(place);

    await row(read).tap();
    await paneOf(page).getByRole('link', { name: 'Started' }).waitFor();
    await page.goBack();
    await row(read).waitFor();
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
  });

  test('Connect an agent notices a first run that has no card', async ({ visit, admin }) => {
    const page = await visit('/connect');
    await page.getByLabel('Name').fill('Tracer');
    await page.keyboard.press('Enter');
    await page.getByRole('radio', { name: 'LangGraph' }).click();
    const [, token] = /AGENT_CENTER_TOKEN=(\S+)/.exec(
      await page.getByRole('group', { name: 'variables' }).innerText(),
    );
    await report(new Agent(admin.site, { token } as Agent['record']), 'first', { state: 'done' });
    await page.getByRole('link', { name: 'See its run' }).click();
    await paneOf(page).getByRole('heading', { name: 'first' }).waitFor();
  });
});
