import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import type { Agent } from '../../test/support/actors.ts';
import { launchBrowser } from '../../test/support/chromium.ts';
import { startEmbedded } from '../../test/support/deployments.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { formatInteger, median, percentile, printTable, progress, withTarget } from '../report.ts';

const FEW_RUNS = 500;
const MANY_RUNS = 10_000;
const CHANGES_PER_SECOND = 100;

interface Figures {
  firstRowMs: number;
  keyMs: number;
  slowKeyMs: number;
  /** The share of the time in which the page's main thread works, while nobody touches it. */
  busy: number;
}

/** Each run has an ask of its own, so that Now and the inbox have the same number of rows. */
const askOf = (number: number): object => ({
  type: 'input.needed',
  category: 'attention',
  title: `Which ledger for account ${number}?`,
  group_key: `ledger-${number}`,
  run_id: `run-${number}`,
});

async function startRuns(agent: Agent, from: number, to: number): Promise<void> {
  for (let next = from; next < to; next += FEW_RUNS) {
    const asks = Array.from({ length: Math.min(FEW_RUNS, to - next) }, (_, index) => askOf(next + index));
    await agent.postsBatch(asks).expect(200);
  }
}

/** Resolves asks all over the list and raises them again, which moves their runs between waiting and working. */
async function keepChanging(agent: Agent, count: number, signal: AbortSignal): Promise<void> {
  const perTick = CHANGES_PER_SECOND / 10 / 2;
  let resolved: number[] = [];
  for (let tick = 0; !signal.aborted; tick++) {
    const next = Array.from({ length: perTick }, (_, index) => ((tick * perTick + index) * 7919) % count);
    await Promise.all([
      sleep(100),
      resolved.length > 0 && agent.postsBatch(resolved.map(askOf)).expect(200),
      ...next.map((number) => agent.resolves(`ledger-${number}`)),
    ]);
    resolved = next;
  }
}

/** From a key's press until the frame after it has been drawn. */
async function timeKey(page: Page, key: string): Promise<number> {
  await page.evaluate(`void (window.drawn = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))), { once: true })))`);
  await page.keyboard.press(key);
  return page.evaluate<number>('window.drawn');
}

async function measurePage(page: Page, url: string, seconds: number): Promise<Figures> {
  const started = performance.now();
  await page.goto(url);
  await page.getByRole('row').first().waitFor();
  const firstRowMs = performance.now() - started;

  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable');
  const busySeconds = async (): Promise<number> =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  const before = await busySeconds();
  await sleep(seconds * 1000);
  const busy = ((await busySeconds()) - before) / seconds;

  const keys: number[] = [];
  for (let press = 0; press < seconds * 8; press++)
    keys.push((await Promise.all([timeKey(page, 'j'), sleep(125)]))[0]);
  return { firstRowMs, keyMs: median(keys), slowKeyMs: percentile(keys, 0.95), busy };
}

export async function measureNow(options: Options, defer: Defer): Promise<void> {
  const { seconds, rounds } = options;
  const runs = Math.min(options.runs, MANY_RUNS);
  const deployment = await startEmbedded(SETTINGS);
  defer(deployment.destroy);
  const { admin } = await Feed.on(deployment.site);
  const { url } = deployment.server;
  const browser = await launchBrowser();
  defer(() => browser.close());
  const profile = await browser.newContext({
    viewport: { width: 1360, height: 820 },
    reducedMotion: 'reduce',
  });
  const [name, value] = admin.headers.cookie.split('=');
  await profile.addCookies([{ name, value, url }]);
  const agent = await admin.addAgent();

  async function measure(path: string, count: number): Promise<Figures> {
    progress(`${path} with ${formatInteger(count)} rows`);
    const stop = new AbortController();
    const changing = keepChanging(agent, count, stop.signal);
    const all: Figures[] = [];
    for (let round = 0; round < rounds; round++) {
      const page = await profile.newPage();
      all.push(await measurePage(page, url + path, seconds));
      await page.close();
    }
    stop.abort();
    await changing;
    const middle = (figure: keyof Figures): number => median(all.map((each) => each[figure]));
    return {
      firstRowMs: middle('firstRowMs'),
      keyMs: middle('keyMs'),
      slowKeyMs: middle('slowKeyMs'),
      busy: middle('busy'),
    };
  }

  await startRuns(agent, 0, FEW_RUNS);
  const few = await measure('/now', FEW_RUNS);
  await startRuns(agent, FEW_RUNS, runs);
  const [many, inbox] = [await measure('/now', runs), await measure('/', runs)];

  const row = (label: string, figure: keyof Figures, unit = ' ms', scale = 1): string[] => [
    label,
    ...[inbox, few, many].map((figures) => `${formatInteger(figures[figure] * scale)}${unit}`),
    ...withTarget(many[figure] / few[figure], 'at most', 1.5),
  ];
  const size = formatInteger(runs);
  printTable(
    `The dashboard, with up to ${CHANGES_PER_SECOND} changes a second`,
    ['', `Inbox, ${size} asks`, `Now, ${FEW_RUNS} runs`, `Now, ${size} runs`, 'Many to few', 'Target'],
    [
      row('From opening to the first row', 'firstRowMs'),
      row('From a key to its frame, p50', 'keyMs'),
      row('From a key to its frame, p95', 'slowKeyMs'),
      row('Time in which the page is busy', 'busy', '%', 100),
    ],
  );
}
