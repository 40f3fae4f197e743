import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startCluster, TO_LOOPBACK } from '../../test/support/deployments.ts';
import { eventually } from '../../test/support/eventually.ts';
import { query } from '../../test/support/postgres.ts';
import type { Server } from '../../test/support/server.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { untilQuiet } from '../processes.ts';
import { formatInteger, median, percentile, printTable, progress, withTarget } from '../report.ts';
import { type Run, runSideBySide, type Workload } from '../side-by-side.ts';

/** The loads are short, and full pauses between them would take longer than they do. */
const MAX_PAUSE_MS = 500;

const ASKS = { category: 'attention', isMixed: true } as const;
const ACTIVITY: Workload = { shape: 'repeats', category: 'activity', isMixed: true };

const WHILE_WAITING: Record<string, Workload> = {
  Activity: ACTIVITY,
  'Repeats of those asks': { shape: 'repeats', ...ASKS },
  'The same, in batches of 100': { shape: 'batches', connections: 16, ...ASKS },
};
const NEW_ASKS: Workload = { shape: 'new-cards', ...ASKS };

interface Variant {
  feed: Feed;
  worker: Server;
  run: Run;
}

async function count({ site }: Feed, condition: string): Promise<number> {
  const [{ cards }] = await query(site.databaseUrl, `SELECT count(*) AS cards FROM cards WHERE ${condition}`);
  return Number(cards);
}

/** Starts a cluster in which 20 agents have 500 asks each, and 20 others post activity. */
async function startVariant(defer: Defer): Promise<Variant> {
  const cluster = await startCluster({
    settings: { ...SETTINGS, ...TO_LOOPBACK },
    replicas: 1,
    gateway: false,
  });
  defer(cluster.destroy);
  const feed = await Feed.on(cluster.site);
  const tokens = { attention: await feed.addAgents(20), activity: await feed.addAgents(20) };
  for (const category of ['attention', 'activity'] as const) {
    const load = {
      shape: 'batches',
      category,
      isMixed: true,
      tokens: tokens[category],
      connections: 8,
    } as const;
    while ((await count(feed, `category = '${category}'`)) < 9900) await feed.load({ ...load, seconds: 4 });
  }
  const run: Run = async (workload, seconds) => {
    await untilQuiet(MAX_PAUSE_MS);
    return (await feed.load({ ...workload, tokens: tokens[workload.category], seconds })).rate;
  };
  return { feed, worker: cluster.workers[0], run };
}

async function addSink({ admin }: Feed, defer: Defer): Promise<string> {
  const sink = createServer((req, res) => void req.resume().on('end', () => res.end()));
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  defer(() => sink.close());
  const url = `http://127.0.0.1:${(sink.address() as AddressInfo).port}`;
  return (await admin.post('/destinations', { kind: 'webhook', url, escalations_only: true }).expect(201))
    .body.id;
}

export async function measureEscalation({ seconds, rounds }: Options, defer: Defer): Promise<void> {
  const [escalating, plain] = [await startVariant(defer), await startVariant(defer)];
  const { feed } = escalating;
  const destination = await addSink(feed, defer);
  const stepsAfter = (...afters: string[]): object[] => afters.map((after) => ({ after, destination }));
  const { body } = await feed.admin.post('/escalations', { steps: stepsAfter('1d', '2d', '3d') }).expect(201);
  const untilAllAre = (condition: string): Promise<void> =>
    eventually(
      async () => assert.equal(await count(feed, `category = 'attention' AND NOT (${condition})`), 0),
      600_000,
    );
  await untilAllAre('escalation IS NOT NULL');

  // The difference is smaller than a shared machine's drift over a few seconds, so the turns are short and many.
  const shortTurns = { seconds: Math.ceil(seconds / 4), rounds: rounds * 5 };
  const rows: string[][] = [];
  async function measure(
    name: string,
    workload: Workload,
    other = plain.run,
    timing = shortTurns,
  ): Promise<void> {
    progress(`escalation: ${name}`);
    const { rates, ratios } = await runSideBySide([escalating.run, other], workload, timing);
    rows.push([
      name,
      ...rates.map(formatInteger),
      ...withTarget(median(ratios), 'at least', 0.9),
      [0.25, 0.75].map((share) => `${percentile(ratios, share).toFixed(2)}×`).join(' to '),
    ]);
  }
  for (const [name, workload] of Object.entries(WHILE_WAITING)) await measure(name, workload);

  await measure('Every post a new ask', NEW_ASKS);

  await feed.admin.patch(`/escalations/${body.id}`, { steps: stepsAfter('1s'), repeat: true }).expect(200);
  await untilAllAre('escalated_at IS NOT NULL');
  // The clusters share a machine, so the one that always has steps to send must not work in the other's turns.
  const runAlone: Run = async (workload, time) => {
    escalating.worker.signal('SIGSTOP');
    return plain.run(workload, time).finally(() => escalating.worker.signal('SIGCONT'));
  };
  // The worker rests for seconds between rounds of steps, so a short turn would not see their steady cost.
  const longTurns = { seconds, rounds: rounds * 3 };
  await measure('Activity, while a step of every ask is due', ACTIVITY, runAlone, longTurns);
  printTable(
    'Posts per second, with 10,000 asks under escalation',
    ['Load', 'Escalating', 'No escalation', 'Ratio', 'Target', 'Middle half of the rounds'],
    rows,
  );
}
