import { describe, expect } from 'vitest';
import { axeFindings, test } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';

describe.skipIf(lacks('chromium'))('awareness', () => {
  test("signals show as they come, and an admin instructs, grants and sees a reader's lag and text", async ({
    visit,
    admin,
  }) => {
    const channel = 'prod.errors';
    const agent = await admin.addAgent({ name: 'Watcher', listen: 'prod.*', emit: 'prod.*' });
    const emits = (signal) =>
      agent
        .ingest('/ingest/signal')
        .send({ channel, ...signal })
        .expect(201);
    const surface = async () => (await agent.get('/surface', { new_only: true }).expect(200)).body;
    const page = await visit('/channels');
    const button = (name) => page.getByRole('button', { name, exact: true });
    const tab = (name) => page.getByRole('radio', { name }).click();
    await page.getByText('No channels yet').waitFor();

    await emits({ kind: 'db', message: 'First' });
    await page.getByRole('link', { name: channel }).click();
    await button('First').waitFor();
    await agent.post('/surface/ack', { cursor: (await surface()).cursor }).expect(204);
    await emits({ kind: 'db', message: '<b>Timeout</b>', severity: 'error', payload: { host: 'db-1' } });
    await button('<b>Timeout</b>').click();
    await page.getByRole('dialog').getByText('db-1').waitFor();
    await button('Close').click();
    expect(await axeFindings(page)).toEqual([]);

    for (const [type, name] of [
      ['state', 'States'],
      ['task', 'Tasks'],
    ]) {
      await tab(name);
      await emits({ type, kind: 'deploy', message: `A ${type}` });
      await button(`A ${type}`).waitFor();
    }

    await tab('Instructions');
    await button('Add an instruction').click();
    await page.getByLabel('Instruction', { exact: true }).fill('Page someone');
    await button('Save').click();
    await button('Edit').click();
    await page.getByLabel('Instruction', { exact: true }).fill('Never restart the database');
    await button('Save').click();
    await button('Never restart the database').waitFor();

    await tab('Readers');
    await page.getByText('3 behind').waitFor();
    await button('Show its text').click();
    // The two texts are made at different moments, so each has its own time and its own ages.
    const timeless = (text) => text.replace(/ (generated_at|t)="[^"]*"/g, '');
    const shown = await page.getByRole('group', { name: 'surface' }).locator('pre').textContent();
    expect(shown).toContain('Never restart the database');
    expect(timeless(shown)).toBe(timeless((await surface()).text));
    await button('Close').click();

    await tab('Grants');
    await button('Edit the grants of Watcher').click();
    await page.getByLabel('Emit').fill('');
    await button('Save').click();
    await expect
      .poll(async () => (await agent.get('/me')).body.grants)
      .toMatchObject({ listen: ['prod.*'], emit: [] });

    await admin.addAgent({ name: 'New hire' });
    await button('Grant an agent').click();
    await page.getByLabel("The agent's name or slug").fill('New hire');
    await button('Next').click();
    await button('Save').click();
    await page.getByRole('listitem').filter({ hasText: 'New hire' }).getByText('Show its text').click();
    await page.getByRole('group', { name: 'surface' }).getByText('Never restart the database').waitFor();
    await button('Close').click();

    await button('Raise cards').click();
    await page.getByLabel('For', { exact: true }).selectOption('High and above');
    await button('Save').click();
    await button('Raises cards').waitFor();
  });
});
