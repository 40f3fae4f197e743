// Takes the pictures in docs/images, of the demo's invented agents. It needs Chromium on PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@agent-center/client';
import { chromium, type Page } from 'playwright-core';

const ROOT = join(import.meta.dirname, '..');
/** Its only post joins the demo's blocker, and is the last before the demo is ready. */
const LAST_AGENT = 'Image Builder';

/** For each picture, how to bring the dashboard to what it shows. */
const PICTURES: Record<string, (page: Page) => Promise<void>> = {
  async inbox(page) {
    await page.goto('/');
    await page
      .getByRole('row', { name: /Rollout of shop/ })
      .first()
      .click();
    await page.getByRole('heading', { name: 'Metadata' }).waitFor();
  },
  async blocker(page) {
    await page.goto('/');
    await page.getByRole('row', { name: /registry\.example\.com credentials/ }).click();
    await page.getByRole('article').getByText(LAST_AGENT).first().waitFor();
  },
  async digest(page) {
    await page.setViewportSize({ width: 1280, height: 756 });
    await page.goto('/digest');
    await page.getByRole('region', { name: 'Unusually loud' }).getByRole('link').first().waitFor();
  },
  async now(page) {
    await page.goto('/now');
    await page.getByRole('row', { name: /Roll out the shop/ }).click();
    await page.getByRole('list', { name: 'Steps' }).waitFor();
  },
  async plots(page) {
    await page.setViewportSize({ width: 1280, height: 756 });
    await page.goto('/plots?range=30d');
    await page.getByRole('slider', { name: 'Waits over time' }).waitFor();
  },
};

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error('chromium is not on PATH. Install it: apt-get install chromium');
  return found;
}

async function addressIn(demoOutput: Readable): Promise<string> {
  for await (const line of createInterface(demoOutput)) {
    const url = /ready at (\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The demo ended before it was ready.');
}

/** The plots trail the feed. They follow it in order, so they have the whole month once they have its last ask. */
async function waitForPlots(url: string): Promise<void> {
  const admin = new Client({ url });
  for (;;) {
    const { body } = await admin.call('GET /api/v1/plots/noisiest', {
      query: { range: '1h', fleet: 'platform' },
    });
    if (body.agents.some(({ agent_name }) => agent_name === LAST_AGENT)) return;
    await sleep(500);
  }
}

async function takePictures(url: string, executablePath: string): Promise<void> {
  const browser = await chromium.launch({
    executablePath,
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  try {
    for (const [name, prepare] of Object.entries(PICTURES)) {
      const page = await browser.newPage({
        baseURL: url,
        viewport: { width: 1280, height: 720 },
        locale: 'en-US',
        timezoneId: 'UTC',
        reducedMotion: 'reduce',
      });
      await prepare(page);
      // The counts of runs reach the side bar a moment after those of cards.
      await page.getByRole('link', { name: /^Now.*waiting/ }).waitFor();
      await page.mouse.move(0, 0);
      await page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`) });
      await page.close();
      console.log(`Took docs/images/${name}.png`);
    }
  } finally {
    await browser.close();
  }
}

const executablePath = findChromium();
const demo = spawn(process.execPath, [join(ROOT, 'dist/agent-center.js'), 'demo'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(demo, 'exit');
try {
  const url = await addressIn(demo.stdout);
  await waitForPlots(url);
  await takePictures(url, executablePath);
} finally {
  demo.kill('SIGINT');
  await ended;
}
