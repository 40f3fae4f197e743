import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { startCluster } from '../../test/support/deployments.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { untilQuiet } from '../processes.ts';
import { formatInteger, median, printTable, progress } from '../report.ts';
import { type Run, runSideBySide, type Workload, WORKLOADS } from '../side-by-side.ts';

const LOADS: [name: string, Workload][] = [
  ...Object.entries(WORKLOADS),
  ['One post at a time', { shape: 'repeats', connections: 1 }],
  ...Object.entries(WORKLOADS).map(([name, workload]): [string, Workload] => [
    `${name}, all asks`,
    { ...workload, category: 'attention' },
  ]),
];

async function startBuild(bin: string | undefined, defer: Defer): Promise<Run> {
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false, bin });
  defer(cluster.destroy);
  const feed = await Feed.on(cluster.site);
  // The asks have agents of their own, so that no card changes its category between loads.
  const tokensByCategory = new Map<Workload['category'], string[]>();
  return async (workload, seconds) => {
    const { category } = workload;
    if (!tokensByCategory.has(category)) {
      tokensByCategory.set(category, await feed.addAgents(20));
      // Create every group's card first, so that repeats fold into existing cards.
      await feed.load({
        shape: 'batches',
        category,
        tokens: tokensByCategory.get(category),
        seconds: 8,
        connections: 8,
      });
    }
    await untilQuiet();
    return (await feed.load({ ...workload, tokens: tokensByCategory.get(category), seconds })).rate;
  };
}

/** Gives the same loads to this build and to the one in `folder`, each with a Postgres and a Redis of its own. */
export async function comparePosting(folder: string, options: Options, defer: Defer): Promise<void> {
  const otherBin = resolve(folder, 'dist/agent-center.js');
  if (!existsSync(otherBin)) throw new Error(`There is no build in ${folder}. Run npm ci there first.`);
  const builds = [await startBuild(undefined, defer), await startBuild(otherBin, defer)];

  const rows: string[][] = [];
  for (const [name, workload] of LOADS) {
    progress(`comparing: ${name}`);
    const { rates, ratios } = await runSideBySide(builds, workload, options);
    rows.push([
      name,
      ...rates.map(formatInteger),
      ...[median(ratios), Math.min(...ratios), Math.max(...ratios)].map((ratio) => `${ratio.toFixed(2)}×`),
    ]);
  }
  printTable('Posts per second', ['Load', 'This build', 'The other', 'Ratio', 'Lowest', 'Highest'], rows);
}
