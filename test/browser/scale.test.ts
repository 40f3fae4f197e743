import { describe, expect } from 'vitest';
import { lacks } from '../support/programs.ts';
import { ask, inboxOf, postMany, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('a large feed', () => {
  test('10,000 rows and a storm leave the page small and right', async ({ visit, agent, admin }) => {
    await postMany(agent, 10_000, (n) => ask(`Ask ${n}`));
    const page = await visit();
    const { press, reads, row, titles, button, says, nav } = inboxOf(page);
    const elements = () => page.locator('*').count();

    await row('Ask 9999').waitFor();
    await press('End');
    await reads('Ask 0');
    expect(await page.getByRole('grid').getAttribute('aria-rowcount')).toBe('10000');
    expect(await elements()).toBeLessThan(1500);

    const place = await row('Ask 0').boundingBox();
    const storm = (name: string) =>
      postMany(agent, 2500, (n) => ask(n % 5 ? `${name} ${n}` : `Ask ${n % 100}`));
    await storm('Held');
    await expect.poll(() => page.title()).toMatch(/^\(12,000\)/);
    expect(await row('Ask 0').boundingBox()).toEqual(place);

    await button(/ new$|^Show changes$/).click();
    await press('Escape');
    await storm('Shown');
    const { body } = await admin.get('/notifications', { limit: 10 });
    await expect
      .poll(async () => (await titles()).slice(0, 10))
      .toEqual(body.items.map(({ title }) => title));
    await expect.poll(() => page.title()).toMatch(/^\(14,000\)/);
    expect(await elements()).toBeLessThan(1500);

    await nav('All').click();
    await page.getByRole('heading', { name: 'All', exact: true }).waitFor();
    await page.locator('[role=grid][aria-busy=false]').waitFor();
    await press('a', 'u');
    await page.getByRole('dialog').getByText('cannot be undone').waitFor();
    await page.getByRole('dialog').getByRole('button', { name: 'Mark read' }).click();
    await says('14,000 cards');
    expect(await button('Undo').count()).toBe(0);
    expect((await admin.facets()).counts.unread).toBe(0);
  });
});
