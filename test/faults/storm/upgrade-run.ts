import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, startCluster } from '../../support/deployments.ts';
import { BIN, type Server } from '../../support/server.ts';
import { FAULT_SETTINGS } from './faults.ts';
import { FleetLoad } from './fleet-load.ts';
import { type Kill, killNext } from './kills.ts';
import { type Random, seeded, shuffled } from './random.ts';
import { whileWritesStall } from './writers.ts';

const AGENTS = 48;
const WORKERS = 3;
/** The posts are paced to last as long as the kills, so that each kill meets the same load. */
const SECONDS_PER_KILL = 5;
/** The replicas are replaced between these shares of the kills. */
const UPGRADE = { from: 0.3, to: 0.6 };
const BACKLOG_MS = 3000;
/** What cards have gained since version 1.0.0. */
const NEW_FIELDS = [
  'blocked_on',
  'cause',
  'reminded_at',
  'owner',
  'taken_at',
  'notes',
  'escalation',
  'escalated_at',
  'run_id',
  'run',
];

export interface UpgradeRunOptions {
  /** A checkout of the older release, which is built. */
  folder: string;
  posts: number;
  kills: number;
  seed: string;
}

interface Replacement {
  service: string;
  replica: Server;
}

/** One replica of each service comes first, so that all three run old and new side by side. */
function replacementOrder({ apis, workers, ingests }: Cluster, random: Random): Replacement[] {
  const services = Object.entries({ API: apis, worker: workers, ingest: ingests }).map(
    ([service, replicas]) => replicas.map((replica) => ({ service, replica })),
  );
  const [api, worker, ingest] = services.map(([first]) => first);
  // A new ingest waits until the API or a worker has migrated the database, so it cannot be the very first.
  const [first, second] = shuffled([api, worker], random);
  const rest = services.flatMap((replicas) => replicas.slice(1));
  return [first, ...shuffled([second, ingest], random), ...shuffled(rest, random)];
}

/** Writes are held up while the new replica starts, so that it meets a backlog. Returns the backlog's jobs. */
async function replace({ site }: Cluster, replica: Server, load: FleetLoad): Promise<number> {
  assert.equal(await replica.stop(), 0, `A replica did not stop cleanly:\n${replica.output.slice(-2000)}`);
  replica.useBuild(BIN);
  const jobs = await whileWritesStall(site.databaseUrl, async () => {
    await sleep(BACKLOG_MS / 2);
    // It is not waited for here, because a migration may need the stalled writes to end.
    replica.spawn();
    await sleep(BACKLOG_MS / 2);
    return load.countJobs();
  });
  await replica.ready();
  return jobs;
}

async function killAndUpgrade(
  cluster: Cluster,
  load: FleetLoad,
  options: UpgradeRunOptions,
): Promise<Kill[]> {
  const random = seeded(options.seed);
  const order = replacementOrder(cluster, random);
  const dueAt = (index: number): number =>
    UPGRADE.from + ((UPGRADE.to - UPGRADE.from) * index) / (order.length - 1);
  const started = performance.now();
  const log = (text: string): void =>
    console.log(`${Math.round((performance.now() - started) / 1000)} s, ${load.acknowledged} posts: ${text}`);

  const kills: Kill[] = [];
  for (let replaced = 0; kills.length < options.kills;) {
    const share = (kills.length + 1) / options.kills;
    await load.untilAcknowledged((options.posts * (kills.length + 0.5)) / options.kills);
    for (; replaced < order.length && dueAt(replaced) < share; replaced++) {
      const { service, replica } = order[replaced];
      log(`upgraded one ${service}, with ${await replace(cluster, replica, load)} jobs in the queue`);
    }
    const kill = await killNext(cluster, kills.length, random);
    kills.push(kill);
    log(`kill ${kills.length}, ${kill.victim}${kill.writers ? `, with ${kill.writers} writing` : ''}`);
  }
  return kills;
}

/** Kills processes under a steady load, upgrades the cluster in the middle, and checks every guarantee. */
export async function runUpgrade(options: UpgradeRunOptions): Promise<void> {
  const { folder, posts, seed } = options;
  const bin = resolve(folder, 'dist/agent-center.js');
  assert.ok(existsSync(bin), `${folder} has no build. Run npm ci there.`);
  for (const name of ['posts', 'kills'] as const)
    assert.ok(Number.isInteger(options[name]) && options[name] > 0, `Give --${name} a whole number above 0.`);

  const settings = { ...FAULT_SETTINGS, SHUTDOWN_DELAY_MS: '500' };
  const cluster = await startCluster({ settings, workers: WORKERS, gateway: false, bin });
  let load: FleetLoad | undefined;
  try {
    const postsPerSecond = posts / (options.kills * SECONDS_PER_KILL);
    load = await FleetLoad.start(cluster.site, { agents: AGENTS, postsPerSecond, seed });
    const kills = await killAndUpgrade(cluster, load, options);
    await load.untilAcknowledged(posts);
    console.log(`Draining ${await load.countJobs()} jobs, and checking what was stored.`);
    const counted = await load.settle(NEW_FIELDS);

    const victims = [...new Set(kills.map(({ victim }) => victim))].map(
      (name) => `${name} ${kills.filter(({ victim }) => victim === name).length}`,
    );
    const withAllWriting = kills.filter(({ writers }) => writers === WORKERS).length;
    console.log(`\n${counted} acknowledged posts, each counted once and in order.`);
    console.log(`${kills.length} kills: ${victims.join(', ')}.`);
    console.log(`${withAllWriting} of them came while ${WORKERS} workers were writing at once.`);
    assert.ok(withAllWriting > 0, `${WORKERS} workers never wrote at once`);
  } finally {
    load?.stop();
    await cluster.destroy();
  }
}
