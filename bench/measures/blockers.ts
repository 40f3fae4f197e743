import assert from 'node:assert/strict';
import { causeOf } from '../../packages/store/src/blockers/cause.ts';
import type { Reader } from '../../test/support/actors.ts';
import { type Cluster, startCluster } from '../../test/support/deployments.ts';
import { readLabelledAsks, scoreFolding } from '../../test/support/labelled-asks.ts';
import { query } from '../../test/support/postgres.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { FEW_HUGE, FLEETS, HUGE_BLOCKERS, type Layout, MANY_SMALL, postOpenAsks } from '../open-asks.ts';
import { untilQuiet } from '../processes.ts';
import { compareReads, timeRead } from '../reads.ts';
import { formatInteger, median, percentile, printTable, progress, withTarget } from '../report.ts';
import { type Run, runSideBySide, type Workload, WORKLOADS } from '../side-by-side.ts';

const SMALL = 2000;
/** The loads are short, and full pauses between them would take longer than they do. */
const MAX_PAUSE_MS = 500;

const GRANTS = { 'one fleet': FLEETS.slice(0, 1), 'four fleets': FLEETS.slice(0, 4) };

interface OpenAsks {
  asks: number;
  cluster: Cluster;
  readers: Record<string, Reader>;
  /** The largest blockers. */
  blockers: { id: string; cause: string }[];
}

type Reads = Record<string, (feed: OpenAsks) => string>;

const READS: Reads = {
  Blockers: () => '/blockers',
  Facets: () => '/notifications/facets',
};

const HUGE_READS: Reads = {
  ...READS,
  'Needs you, behind the blockers': ({ blockers }) =>
    `/notifications?category=attention&order=priority&except_cause=${blockers.map(({ cause }) => cause).join()}`,
  "A blocker's first cards": ({ blockers }) => `/blockers/${blockers[0].cause}/notifications`,
};

async function startFeed(defer: Defer): Promise<{ cluster: Cluster; feed: Feed }> {
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false });
  defer(cluster.destroy);
  return { cluster, feed: await Feed.on(cluster.site) };
}

async function startOpenAsks(count: number, layout: Layout, defer: Defer): Promise<OpenAsks> {
  progress(`posting ${formatInteger(count)} asks`);
  const { cluster, feed } = await startFeed(defer);
  const asks = await postOpenAsks(feed, count, layout);
  // Stop the worker, or its rollups of these asks would compete with the reads that are timed.
  await cluster.workers[0].stop();
  await query(cluster.site.databaseUrl, 'VACUUM ANALYZE');

  const readers: Record<string, Reader> = { admin: feed.admin };
  for (const [name, fleets] of Object.entries(GRANTS)) readers[name] = await feed.admin.addViewer({ fleets });
  const { items, total } = (await feed.admin.get('/blockers').expect(200)).body;
  assert.equal(total, layout === FEW_HUGE ? HUGE_BLOCKERS : asks / 8);
  return { asks, cluster, readers, blockers: items };
}

async function measureReads(title: string, layout: Layout, reads: Reads, asks: number, defer: Defer) {
  const feeds = [await startOpenAsks(SMALL, layout, defer), await startOpenAsks(asks, layout, defer)];
  await untilQuiet();
  const rows: string[][] = [];
  for (const [name, path] of Object.entries(reads)) {
    for (const reader of Object.keys(feeds[0].readers)) {
      const time = (feed: OpenAsks): Promise<number> => timeRead(feed.readers[reader], path(feed));
      rows.push(await compareReads(`${name}, ${reader}`, feeds, time, 2));
    }
  }
  printTable(
    `${title}, median ms`,
    ['Read and reader', ...feeds.map((feed) => `${formatInteger(feed.asks)} asks`), 'Ratio', 'Target'],
    rows,
  );
  for (const { cluster } of feeds) await Promise.all(cluster.servers.map((server) => server.stop()));
}

/** Both categories get the same words, so that the ratio is the cost of being an ask and nothing else. */
async function startPosting(feed: Feed, category: Workload['category'], isMixed: boolean): Promise<Run> {
  const load = { category, isMixed, tokens: await feed.addAgents(20) };
  // Create every group's card first, so that repeats fold into existing cards.
  await feed.load({ ...load, shape: 'batches', seconds: 16, connections: 8 });
  return async (workload, seconds) => {
    await untilQuiet(MAX_PAUSE_MS);
    return (await feed.load({ ...workload, ...load, seconds })).rate;
  };
}

async function measureAskRate({ seconds, rounds }: Options, defer: Defer): Promise<void> {
  // The difference is smaller than a shared machine's drift over a few seconds, so the turns are short and many.
  const timing = { seconds: Math.ceil(seconds / 4), rounds: rounds * 5 };
  const rows: string[][] = [];
  for (const isMixed of [false, true]) {
    const { cluster, feed } = await startFeed(defer);
    const runs = [
      await startPosting(feed, 'attention', isMixed),
      await startPosting(feed, 'activity', isMixed),
    ];
    for (const [shape, workload] of Object.entries(WORKLOADS)) {
      const name = isMixed ? `${shape}, a third new failures` : shape;
      progress(`asks against activity: ${name}`);
      const { rates, ratios } = await runSideBySide(runs, workload, timing);
      rows.push([
        name,
        ...rates.map(formatInteger),
        ...withTarget(median(ratios), 'at least', 0.9),
        [0.25, 0.75].map((share) => `${percentile(ratios, share).toFixed(2)}×`).join(' to '),
      ]);
    }
    await Promise.all(cluster.servers.map((server) => server.stop()));
  }
  printTable(
    'Posts per second, when every post is an ask',
    ['Load', 'Asks', 'Activity', 'Ratio', 'Target', 'Middle half of the rounds'],
    rows,
  );
}

function scoreHeldOutAsks(): void {
  const rows = ['direct', 'indirect'].map((name) => {
    const asks = readLabelledAsks(
      new URL(`../../test/fixtures/causes/held-out/${name}.txt`, import.meta.url),
    );
    const { precision, recall, buried } = scoreFolding(asks, ({ title, body }) =>
      causeOf({ type: 'input.needed', title, body, blocked_on: null, actions: [] }),
    );
    return [name, formatInteger(asks.length), precision.toFixed(3), recall.toFixed(3), String(buried.length)];
  });
  printTable('Causes of labelled asks', ['Wording', 'Asks', 'Precision', 'Recall', 'Buried'], rows);
}

export async function measureBlockers(options: Options, defer: Defer): Promise<void> {
  scoreHeldOutAsks();
  await measureReads('Many small blockers and lone asks', MANY_SMALL, READS, options.asks, defer);
  await measureReads('Three huge blockers', FEW_HUGE, HUGE_READS, options.asks, defer);
  await measureAskRate(options, defer);
}
