import { describe, expect } from 'vitest';
import { axeFindings } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { ask, asks, inboxOf, test } from './inbox-page.ts';

describe.skipIf(lacks('chromium'))('periods', () => {
  test("a list takes a period in the person's time zone, spans states and goes oldest first, live", async ({
    visit,
    agent,
  }) => {
    await asks(agent, 'Second', 'First');
    await agent.resolves('First').expect(200);
    const page = await visit(`/all?agent=${agent.record.slug}`, { timezoneId: 'Asia/Tokyo' });
    const { shows, press, button, row } = inboxOf(page);
    const choose = (name: string) => page.getByRole('menuitemradio', { name }).click();
    await shows('Second');

    await press('p');
    await choose('Last hour');
    await button('Filter').click();
    await page.getByRole('option', { name: 'Include archived' }).click();
    await button('Order').click();
    await choose('Oldest first');
    await shows('First', 'Second');
    await row('First').getByText('Resolved').waitFor();
    expect(page.url()).toContain('since=1h&state=all&order=oldest');

    await agent.reports(ask('Third'));
    await agent.resolves('Second').expect(200);
    await row('Second').getByText('Resolved').waitFor();
    await shows('First', 'Second', 'Third');

    await button('Period').click();
    await choose('Custom');
    await page.getByLabel('From', { exact: true }).fill('2020-01-02T09:00');
    await page.getByLabel('To', { exact: true }).fill('2020-01-03T09:00');
    expect(await axeFindings(page)).toEqual([]);
    await button('Apply').click();
    await page.getByText('No cards match').waitFor();
    expect(new URL(page.url()).searchParams.get('since')).toBe('2020-01-02T00:00:00.000Z');

    await page.goto(new URL('/audit?until=2020-01-01', page.url()).href);
    await page.getByText('Nothing was changed in this period').waitFor();
    await press('p');
    await choose('Last hour');
    await page.getByText(agent.record.name).first().waitFor();
  });
});
