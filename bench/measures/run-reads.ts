import type { Reader } from '../../test/support/actors.ts';
import { startCluster } from '../../test/support/deployments.ts';
import { query } from '../../test/support/postgres.ts';
import { type Defer, Feed, type Options, SETTINGS } from '../feed.ts';
import { writeHistory } from '../history.ts';
import { compareReads, timeRead } from '../reads.ts';
import { formatInteger, printTable, progress } from '../report.ts';

/** So many runs are current in either history, and the smaller has as many that have ended. */
const CURRENT = 5000;
const SMALL = 2 * CURRENT;
const CARDS = 1000;
const RARE = 60;

// Runs are a second apart. The oldest few are all that the rare agent and its fleet have, and all that are lost,
// which is the worst case for a newest-first scan. The very first has as many steps as there are runs.
const runHistory = (count: number): string => `
  INSERT INTO runs (id, agent_id, fleet, run_id, name, detail, state, has_open_ask, is_overdue, steps,
    state_since, started_at, last_seen_at, quiet_since)
  SELECT n, a.id, a.fleet, 'run-' || n, 'Review of ' || left(md5(n::text), 6), 'Reading page ' || n % 97,
    CASE WHEN n <= ${RARE} THEN 'lost' WHEN n <= ${count - CURRENT} THEN (ARRAY['done', 'failed'])[(n % 50 = 0)::int + 1]
      WHEN n % 7 = 0 THEN 'waiting' ELSE 'working' END, false, false, 0, at, at, at, at
  FROM generate_series(1, ${count}) n
  JOIN agents a ON a.slug = 'agent-' || CASE WHEN n <= ${RARE} THEN 0 ELSE n % 199 + 1 END,
  LATERAL (SELECT timezone('utc', now()) - (${count} - n) * interval '1 second' AS at) run ORDER BY n;
  UPDATE runs SET has_open_ask = true WHERE state = 'waiting' AND id % 20 = 0;
  INSERT INTO run_asks SELECT ${CARDS}, id, state_since, 1, true FROM runs WHERE has_open_ask;
  INSERT INTO run_steps (run, number, at, kind, card_id, occurrence)
  SELECT 1, n, timezone('utc', now()), 'post', ${CARDS}, n % ${CARDS} + 1 FROM generate_series(1, ${count}) n;
  INSERT INTO run_revisions SELECT DISTINCT fleet, 1 FROM agents`;

interface History {
  runs: number;
  admin: Reader;
  /** A viewer of two fleets, one of which has very few runs. */
  viewer: Reader;
}

const READS = {
  'First page': '/runs',
  'Current runs, 200 of them': '/runs?current=true&limit=200',
  'Oldest first': '/runs?order=oldest',
  state: '/runs?state=failed',
  'state, rare': '/runs?state=lost',
  agent: '/runs?agent=agent-7&limit=40',
  'agent, rare': '/runs?agent=agent-0',
  fleet: '/runs?fleet=fleet-3',
  'fleet, rare': '/runs?fleet=rare',
  'fleet and state, never together': '/runs?fleet=fleet-3&state=lost',
  run_id: '/runs?run_id=run-7',
  'since and until': '/runs?since=2h&until=1h',
  'Search among current runs': '/runs?current=true&q=quokka',
  'Search among all, no match': '/runs?q=quokka',
  Counts: '/runs/counts',
  'Counts of one agent': '/runs/counts?agent=agent-7',
  'Detail of a run with that many steps': '/runs/1',
  'The same, newest first': '/runs/1?order=newest',
};

async function startHistory(runs: number, defer: Defer): Promise<History> {
  progress(`writing ${formatInteger(runs)} runs`);
  const cluster = await startCluster({ settings: SETTINGS, replicas: 1, workers: 0, gateway: false });
  defer(cluster.destroy);
  const { site } = cluster;
  await writeHistory(site.databaseUrl, CARDS, 0);
  await query(site.databaseUrl, runHistory(runs));
  await query(site.databaseUrl, 'VACUUM ANALYZE runs, run_steps, run_asks');
  const { admin } = await Feed.on(site);
  return { runs, admin, viewer: await admin.addViewer({ fleets: ['fleet-3', 'rare'] }) };
}

export async function measureRunReads({ runs }: Options, defer: Defer): Promise<void> {
  const histories = [await startHistory(SMALL, defer), await startHistory(Math.max(SMALL, runs), defer)];
  const rows: string[][] = [];
  for (const [name, path] of Object.entries(READS))
    rows.push(await compareReads(name, histories, ({ admin }) => timeRead(admin, path), 2));
  const ofTwoFleets = ({ viewer }: History): Promise<number> => timeRead(viewer, '/runs');
  rows.push(await compareReads('First page, for a reader of two fleets', histories, ofTwoFleets, 2));
  printTable(
    'Reading runs, median ms',
    ['Read', ...histories.map((history) => `${formatInteger(history.runs)} runs`), 'Ratio', 'Target'],
    rows,
  );
}
