import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished } from 'vitest';
import { Agent } from '../support/actors.ts';
import { axeFindings, PLAIN_HOST, test } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { removeFolder, scratchFolder } from '../support/scratch.ts';
import { cleanEnv } from '../support/server.ts';

describe.skipIf(lacks('chromium'))('connecting an agent', () => {
  test('what is copied on plain http works as pasted, and the page notices the first post', async ({
    visit,
    admin,
    deployment,
  }) => {
    await admin.addAgent({ name: 'Taken' });
    const url = deployment.server.url.replace('127.0.0.1', PLAIN_HOST);
    const page = await visit('/connect', { url, expectedErrors: /status of 409|Cross-Origin-Opener-Policy/ });
    async function copied(label: string) {
      await page.getByRole('button', { name: `Copy the ${label}` }).click();
      const pasted = page.evaluate<string>(
        `new Promise((resolve) => addEventListener('paste', (e) => resolve(e.clipboardData.getData('text')), { once: true }))`,
      );
      await page.evaluate('0');
      await page.keyboard.press('ControlOrMeta+v');
      return pasted;
    }

    await page.getByLabel('Name').fill('taken');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('exists').waitFor();
    await page.getByLabel('Name').fill('Night owl');
    await page.keyboard.press('Enter');
    const token = await copied('token');
    expect(await page.evaluate('isSecureContext')).toBe(false);

    await page.getByRole('radio', { name: 'OpenClaw' }).click();
    expect(JSON.parse(await copied('configuration')).mcp.servers['agent-center']).toEqual({
      transport: 'streamable-http',
      url: `${url}/mcp`,
      headers: { Authorization: `Bearer ${token}` },
    });
    expect(await axeFindings(page)).toEqual([]);

    await page.getByRole('radio', { name: 'Let the agent do it' }).click();
    const commands = (await copied('prompt')).split('\n\n').filter((part) => part.startsWith('curl'));
    await page.getByText('Waiting for Night owl').waitFor();
    const HOME = scratchFolder();
    onTestFinished(() => removeFolder(HOME));
    const script = commands.join('\n').replaceAll(PLAIN_HOST, '127.0.0.1');
    await promisify(execFile)('sh', ['-ec', script], { env: cleanEnv({ HOME }) });

    expect(readFileSync(`${HOME}/.agents/skills/agent-center/SKILL.md`, 'utf8')).toContain(
      'name: agent-center',
    );
    await page.getByText('Night owl is connected').waitFor();
    await page.getByRole('link', { name: 'See it in the feed' }).click();
    await page.waitForURL(/card=\d+/);
    await page.goBack();
    await page.getByRole('button', { name: 'Create its token' }).waitFor();
    expect(await page.content()).not.toContain(token);
  });

  test("the alarm for an agent's silence is not taken for its first post", async ({ visit, admin }) => {
    const { record } = await admin.addAgent({ name: 'Sleeper', expect_again_in: 1 });
    const page = await visit('/agents');
    await expect.poll(() => admin.cards({ agent: record.slug })).toMatchObject([{ type: 'agent.silent' }]);
    await page.getByRole('button', { name: 'Manage Sleeper' }).click();
    await page.getByRole('menuitem', { name: 'Rotate token' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
    const looked = page.waitForResponse(/notifications\?.*agent=sleeper/);
    await page.getByRole('button', { name: 'Set up a client' }).click();
    await (await looked).finished();

    // The page keeps the first post that it finds, so it would go on naming the alarm.
    const { body: rotated } = await admin.post(`/agents/${record.slug}/token`).expect(200);
    await new Agent(admin.site, rotated).reports({ title: 'Awake' });
    await page.getByText('Sleeper is connected. It posted “Awake”.').waitFor();
  });
});
