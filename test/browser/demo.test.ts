import { readdirSync } from 'node:fs';
import { RUN_STATES } from '@agent-center/contracts/run-state';
import { describe, expect, onTestFinished } from 'vitest';
import { axeFindings, test } from '../support/browser.ts';
import { Child } from '../support/child.ts';
import { lacks } from '../support/programs.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { BIN, cleanEnv } from '../support/server.ts';

describe.skipIf(lacks('chromium'))('the demo', () => {
  test("it has a blocker, owners, notes, an escalation and runs in every state, fills the plots, keeps moving, ignores the user's settings and leaves nothing behind", async ({
    browser,
  }) => {
    const folder = scratchFolder();
    const env = cleanEnv({
      TMPDIR: folder,
      AGENT_CENTER_HOME: `${folder}/home`,
      DATABASE_URL: 'not a database',
    });
    const address = () => /ready at (\S+)\n/.exec(demo.output)?.[1];
    const demo: Child = new Child(process.execPath, [BIN, 'demo'], { env }, async () => Boolean(address()));
    onTestFinished(() => demo.stop().then(() => removeFolder(folder)));
    await demo.start();
    const read = async (path: string) => (await fetch(`${address()}/api/v1${path}`)).json();
    const version = async () => (await read('/notifications/facets')).version;
    const first = await version();
    expect((await read('/notifications?owner=me')).items).toMatchObject([
      { agent_name: 'Refund Desk', notes: 1 },
    ]);
    await expect
      .poll(async () => (await read('/notifications?priority=urgent&category=attention')).items.at(-1))
      .toMatchObject({ escalated_at: expect.any(String), escalation: { step: 2, to: 'On-call pager' } });
    expect((await read('/blockers')).items[0]).toMatchObject({
      owner: 'viewer:On-call engineer',
      title: 'registry.example.com credentials',
      agents: 4,
      fleets: 3,
      resolved: 1,
    });
    expect((await read('/config/managed?kind=fleet')).items).toMatchObject([{ id: 'platform' }]);
    const { items: runs } = await read('/runs?since=1h');
    expect(new Set(runs.map(({ state }) => state))).toEqual(new Set(RUN_STATES));

    const page = await browser.newPage({ reducedMotion: 'reduce' });
    await page.goto(`${address()}/plots`);
    await page.getByRole('radio', { name: 'Month' }).click();
    const noisiest = page.getByRole('region', { name: 'Noisiest agents' }).getByRole('link');
    await noisiest.getByText('Uptime Watch').waitFor();
    const volume = page.getByRole('slider', { name: 'Posts over time' });
    await expect.poll(() => volume.getAttribute('max')).toBe('29');
    await volume.press('ArrowLeft');
    expect(await volume.inputValue()).toBe('28');
    await expect.poll(() => volume.getAttribute('aria-valuetext')).toMatch(/: Activity [1-9]\d*, Asks \d+$/);
    await page.getByRole('slider', { name: 'Waits over time' }).waitFor();
    await page.getByRole('slider', { name: 'Times to take an ask' }).waitFor();
    await page.getByRole('slider', { name: 'Escalated asks over time' }).waitFor();
    await page.getByRole('region', { name: 'Pipeline backlog' }).getByText('Workers').waitFor();
    expect(await axeFindings(page)).toEqual([]);

    await page.getByRole('button', { name: 'All fleets' }).click();
    await page.getByRole('option', { name: 'research' }).click();
    await expect.poll(() => noisiest.first().innerText()).toBe('Eval Runner');
    expect(new URL(page.url()).search).toBe('?range=30d&fleet=research');

    await expect.poll(version).toBeGreaterThan(first);
    expect(await demo.stop('SIGINT')).toBe(0);
    expect(readdirSync(folder)).toEqual([]);
  });
});
