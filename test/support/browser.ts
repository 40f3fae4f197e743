import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { test as base, expect } from 'vitest';
import { Admin } from './actors.ts';
import { launchBrowser } from './chromium.ts';
import { type Embedded, startEmbedded, TO_LOOPBACK } from './deployments.ts';

export { launchBrowser, PLAIN_HOST } from './chromium.ts';

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** What Chromium says of every page on plain http. */
const NOTICE = /^The Cross-Origin-Opener-Policy header has been ignored/;

export interface VisitOptions extends BrowserContextOptions {
  /** Where the dashboard is hosted, if not at the file's own server. */
  url?: string;
  /** Pass false to start signed out. */
  signedIn?: boolean;
  /** Console errors that the journey provokes, such as /status of 409/. */
  expectedErrors?: RegExp;
}

/** A browser profile that notes console errors, CSP violations and requests to other origins in `faults`. */
async function openProfile(
  browser: Browser,
  url: string,
  faults: string[],
  { expectedErrors, ...options }: VisitOptions,
) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    locale: 'en-US',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const note = (fault: string) => NOTICE.test(fault) || expectedErrors?.test(fault) || faults.push(fault);
  context.on(
    'console',
    (message) => message.type() === 'error' && note(`${message.text()} at ${message.location().url}`),
  );
  context.on('weberror', (error) => note(error.error().stack));
  context.on('request', (request) => {
    if (!request.url().startsWith(`${url}/`)) note(`A request left the dashboard: ${request.url()}`);
  });
  await context.addInitScript(
    `addEventListener('securitypolicyviolation', (e) => console.error('CSP: ' + e.violatedDirective + ' ' + e.blockedURI))`,
  );
  return context;
}

interface Fixtures {
  browser: Browser;
  /** An embedded server with a password, shared by the tests of one file. */
  deployment: Embedded;
  admin: Admin;
  /** Opens a path, signed in, in a profile of its own. The test fails if the page logs a fault. */
  visit: (path?: string, options?: VisitOptions) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  browser: [
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  deployment: [
    async ({}, use) => {
      const deployment = await startEmbedded({ ...TO_LOOPBACK, RATE_LIMIT_PER_MINUTE: '0' });
      await use(deployment);
      await deployment.destroy();
    },
    { scope: 'file' },
  ],
  admin: async ({ deployment }, use) => use(await Admin.signIn(deployment.site)),
  visit: async ({ browser, deployment }, use) => {
    const faults: string[] = [];
    await use(async (path = '/', { url = deployment.server.url, signedIn = true, ...options } = {}) => {
      const context = await openProfile(browser, url, faults, options);
      if (signedIn) {
        const [name, value] = (await Admin.signIn(deployment.site)).headers.cookie.split('=');
        await context.addCookies([{ name, value, url: `${url}/` }]);
      }
      const page = await context.newPage();
      await page.goto(url + path);
      return page;
    });
    const seen = [...faults];
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(seen).toEqual([]);
  },
});

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** A theme changes only colours, so one of the two needs only the rules about them. */
const THEMES = [['dark', ['color-contrast', 'link-in-text-block']], ['light']] as const;

/** Axe's serious and critical findings on the page as it stands, in both themes. */
export async function axeFindings(page: Page): Promise<string[]> {
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(AXE);
  const findings = [];
  for (const [colorScheme, runOnly] of THEMES) {
    await page.emulateMedia({ colorScheme });
    const options = { resultTypes: ['violations'], preload: false, runOnly };
    const { violations } = await page.evaluate<any>(`axe.run(${JSON.stringify(options)})`);
    for (const { id, impact, nodes } of violations) {
      if (impact !== 'serious' && impact !== 'critical') continue;
      findings.push(...nodes.map((node) => `${colorScheme} ${id}: ${node.html} ${node.failureSummary}`));
    }
  }
  return findings;
}
