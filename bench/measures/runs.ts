import assert from 'node:assert/strict';
import { startCluster } from '../../test/support/deployments.ts';
import { query } from '../../test/support/postgres.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import type { Load } from '../load/wrk.ts';
import { cpuMicroseconds, untilQuiet } from '../processes.ts';
import { formatInteger, median, printTable, progress, withTarget } from '../report.ts';
import { WORKLOADS } from '../side-by-side.ts';

const VARIANTS: [name: string, runs: Load['runs']][] = [
  ['No run_id', undefined],
  ['One run for each agent', 'shared'],
  ['Every post starts a run', 'new'],
];

/** Posts with a `run_id`, against the same posts without one. */
export async function measureRuns({ seconds, rounds }: Options, defer: Defer): Promise<void> {
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, gateway: false });
  defer(cluster.destroy);
  const feed = await Feed.on(cluster.site);
  const tokens = await feed.addAgents(20);
  // Every group gets its card first, so that the posts which are measured fold.
  await feed.load({ shape: 'batches', tokens, seconds, connections: 8, runs: 'new' });

  const { ingests, workers, redis, postgres } = cluster;
  const pids = [ingests[0].pid, workers[0].pid, redis.child.pid, postgres.child.pid];
  const cpuSoFar = (): number => pids.reduce((sum, pid) => sum + cpuMicroseconds(pid), 0);

  const rows: string[][] = [];
  for (const workload of ['Single posts', 'Batches of 100']) {
    const load = { ...WORKLOADS[workload], tokens, seconds };
    await feed.load({ ...load, runs: 'shared' });
    const results = VARIANTS.map((): { rate: number; cpu: number }[] => []);
    for (let round = 0; round < rounds; round++) {
      progress(`runs, ${workload.toLowerCase()}, round ${round + 1} of ${rounds}`);
      // They take turns to go first, so that tables which keep growing favour none.
      for (const index of VARIANTS.map((_, place) => (place + round) % VARIANTS.length)) {
        await untilQuiet(seconds * 1000);
        const before = cpuSoFar();
        const { rate, acknowledged } = await feed.load({ ...load, runs: VARIANTS[index][1] });
        results[index].push({ rate, cpu: (cpuSoFar() - before) / acknowledged });
      }
    }
    for (const [index, own] of results.entries()) {
      const ratio = median(own.map(({ rate }, round) => rate / results[0][round].rate));
      rows.push([
        workload,
        VARIANTS[index][0],
        formatInteger(median(own.map(({ rate }) => rate))),
        formatInteger(median(own.map(({ cpu }) => cpu))),
        ...(index > 0 ? withTarget(ratio, 'at least', 0.85) : []),
      ]);
    }
  }

  const [{ steps, posts }] = await query(
    cluster.site.databaseUrl,
    `SELECT (SELECT count(*) FROM run_steps) AS steps,
      (SELECT count(*) FROM occurrences WHERE strpos(payload::text, '"run_id"') > 0) AS posts`,
  );
  assert.equal(steps, posts);
  printTable('Posts of runs', ['Load', 'Runs', 'Posts/s', 'CPU µs for each', 'Ratio', 'Target'], rows);
}
