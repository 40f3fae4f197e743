import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Admin, Agent } from '../support/actors.ts';
import { test as base } from '../support/browser.ts';

export async function archiveEverything(admin: Admin) {
  for (const filter of [{}, { snoozed: true }])
    await admin.post('/notifications/bulk', { action: 'archive', filter }).expect(200);
}

/** A test that takes `agent` starts with no open or snoozed cards. */
export const test = base.extend<{ agent: Agent }>({
  agent: async ({ admin }, use) => {
    await archiveEverything(admin);
    await use(await admin.addAgent());
  },
});

export const ask = (title: string, fields = {}) => ({
  type: 'input.needed',
  title,
  group_key: title,
  category: 'attention',
  ...fields,
});

/** Posts them so that they are listed in the order given. */
export async function asks(agent: Agent, ...titles: string[]) {
  const cards = [];
  for (const title of titles.toReversed()) cards.unshift(await agent.reports(ask(title)));
  return cards;
}

export async function postMany(agent: Agent, count: number, postOf: (index: number) => object) {
  for (let from = 0; from < count; from += 500) {
    const items = Array.from({ length: Math.min(500, count - from) }, (_, index) => postOf(from + index));
    await agent.postsBatch(items).expect(200);
  }
}

/** The inbox as a person sees it. */
export function inboxOf(page: Page) {
  const rows = page.getByRole('row');
  const pane = page.getByRole('region', { name: 'Card', exact: true });
  const titles = async () => (await rows.locator('.title').allTextContents()).map((text) => text.trim());
  return {
    rows,
    pane,
    titles,
    row: (title: string) => rows.filter({ has: page.getByRole('link', { name: title, exact: true }) }),
    nav: (name: string) => page.getByRole('navigation').getByRole('link', { name }),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    shows: (...expected: string[]) => expect.poll(titles).toEqual(expected),
    reads: (title: string) => pane.getByRole('heading', { name: title, exact: true }).waitFor(),
    says: (text: string | RegExp) => page.getByRole('region', { name: 'Messages' }).getByText(text).waitFor(),
    async press(...keys: string[]) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}

/** Keeps triage requests from the server until the returned function is called. */
export async function delayTriage(page: Page, then: 'continue' | 'abort') {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/notifications/bulk', (route) => released.then(() => route[then]()), { times: 1 });
  return release;
}

/**
 * Presses that come twice, 150 ms apart. Each event carries its own time, so a slow machine that delivers the
 * second one late does not make it a separate press.
 */
export async function doublePressesOn(page: Page) {
  const browser = await page.context().newCDPSession(page);
  async function twice(press: (timestamp: number) => Promise<void>, between = async () => {}) {
    const start = Date.now() / 1000;
    await press(start - 0.15);
    await between();
    await press(start);
  }
  return {
    /** `between` lets the page change under the finger first. */
    async tap(target: Locator, between?: () => Promise<void>) {
      const { x, y, width, height } = await target.boundingBox();
      const point = { x: x + width / 2, y: y + height / 2 };
      await twice(async (timestamp) => {
        await browser.send('Input.dispatchTouchEvent', {
          type: 'touchStart',
          touchPoints: [point],
          timestamp,
        });
        await browser.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp });
      }, between);
    },
    key: (key: string) =>
      twice(async (timestamp) => {
        for (const type of ['keyDown', 'keyUp'] as const)
          await browser.send('Input.dispatchKeyEvent', { type, key, timestamp });
      }),
  };
}
