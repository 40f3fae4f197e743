import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { bearer, POST } from '../../support/actors.ts';
import type { Cluster, Embedded } from '../../support/deployments.ts';
import { eventually } from '../../support/eventually.ts';
import { query } from '../../support/postgres.ts';
import type { Random } from './random.ts';
import type { Storm } from './storm.ts';

export const FAULT_SETTINGS = {
  RATE_LIMIT_PER_MINUTE: '1000000',
  INGEST_WAIT_MS: '500',
  SHUTDOWN_DELAY_MS: '4000',
};

export interface Scene {
  storm: Storm;
  random: Random;
  /** How long an outage lasts, beyond what it takes to see its effect. */
  outageMs: number;
  /** Records a time for the chaos run to report. */
  timed: <Result>(name: string, work: Promise<Result>) => Promise<Result>;
}

/** Breaks something, checks what should hold meanwhile, and mends it. */
export type Fault<Deployment> = (deployment: Deployment, scene: Scene) => Promise<void>;

export const TAKEOVER = 'work resumed after a worker died';

const APPLIED = [200, 201];

/** During `meanwhile` a worker holds the feed's lock, has reduced its batch, and is in the statement that writes it. */
async function inMidBatch(
  databaseUrl: string,
  storm: Storm,
  meanwhile: () => Promise<unknown>,
): Promise<void> {
  const holder = new pg.Client(databaseUrl).on('error', () => undefined);
  await holder.connect();
  try {
    await holder.query('BEGIN; LOCK receipts IN SHARE MODE');
    const waiters =
      "SELECT FROM pg_locks WHERE NOT granted AND relation = 'receipts'::regclass AND mode = 'RowExclusiveLock'";
    await eventually(async () => assert.ok((await query(databaseUrl, waiters)).length > 0));
    await storm.answered([202], 20);
    await meanwhile();
  } finally {
    await holder.end();
  }
}

async function assertRefusedWhileReadingWorks({ storm, timed }: Scene): Promise<void> {
  await storm.answered([503], 20);
  const refused = await timed('a 503', Promise.resolve(storm.agents[0].posts().expect(503)));
  assert.ok(refused.headers['retry-after']);
  assert.ok((await storm.reader.cards()).length > 0);
  const throughIngest = await fetch(`${storm.site.ingests[0]}/api/v1/notifications`, {
    headers: storm.reader.headers,
  });
  assert.ok((await throughIngest.json()).items.length > 0);
}

export const clusterFaults: Record<string, Fault<Cluster>> = {
  async 'a worker is killed in mid-batch, and the other takes over'(
    { workers: [victim, heir], site },
    { storm, timed },
  ) {
    await heir.stop();
    await inMidBatch(site.databaseUrl, storm, async () => {
      await heir.start();
      await victim.stop('SIGKILL');
    });
    await timed(TAKEOVER, storm.answered(APPLIED, 1));
    await victim.start();
  },

  async 'a worker freezes, loses its lock and wakes up again'({ workers: [sleeper, heir], site }, { storm }) {
    await heir.stop();
    await inMidBatch(site.databaseUrl, storm, async () => {
      await heir.start();
      sleeper.signal('SIGSTOP');
    });
    await storm.answered(APPLIED, 20).finally(() => sleeper.signal('SIGCONT'));
  },

  async 'an ingest and an API are killed'({ ingests, apis }, { storm, random }) {
    const connections = storm.follower.connections;
    // Both APIs go, one after the other, so that the stream is cut wherever it is.
    for (const victims of [[random.pick(ingests), apis[0]], [apis[1]]]) {
      await Promise.all(victims.map((victim) => victim.stop('SIGKILL')));
      await storm.answered(APPLIED, 20);
      await Promise.all(victims.map((victim) => victim.start()));
    }
    await eventually(() => assert.ok(storm.follower.connections > connections));
  },

  async 'Redis is killed with a backlog in it'({ redis, site }, scene) {
    await inMidBatch(site.databaseUrl, scene.storm, () => redis.child.stop('SIGKILL'));
    await assertRefusedWhileReadingWorks(scene);
    await sleep(scene.outageMs / 10);
    await redis.child.start();
  },

  async 'Redis stops answering'({ redis }, scene) {
    redis.child.signal('SIGSTOP');
    await assertRefusedWhileReadingWorks(scene).finally(() => redis.child.signal('SIGCONT'));
  },

  async 'the backlog fills Redis'({ redis, workers }, scene) {
    await Promise.all(workers.map((worker) => worker.stop()));
    const large = Array.from({ length: 200 }, () => ({ ...POST, body: 'x'.repeat(4000) }));
    for (let batch = 0; batch < 10; batch++)
      await scene.storm.agents[0].postsBatch(large).set('prefer', 'respond-async').expect(200);
    // Below what it holds, so that only draining the queue can make room.
    const used = Number(/used_memory:(\d+)/.exec(String(await redis.call('INFO', 'memory')))[1]);
    await redis.call('CONFIG', 'SET', 'maxmemory', used - 3_000_000);
    await assertRefusedWhileReadingWorks(scene);
    await Promise.all(workers.map((worker) => worker.start()));
    await scene.storm.answered(APPLIED, 5);
    await redis.call('CONFIG', 'SET', 'maxmemory', 0);
  },

  async 'Postgres crashes and stays away'({ postgres, ingests }, { storm, outageMs }) {
    const failures = storm.ingest.failures.length;
    await postgres.crash();
    await storm.answered([202], 100);
    await storm.agents[0].posts().set(bearer('an_unheard-of')).expect(503);
    await storm.reader.get('/notifications').expect(503);
    await sleep(outageMs);
    for (const { url } of ingests) assert.equal((await fetch(`${url}/readyz`)).status, 200);
    assert.deepEqual(storm.ingest.failures.slice(failures), []);
    await postgres.start();
  },

  async 'each replica is told to stop in turn, and no request fails'({ ingests, apis, workers }, { storm }) {
    const failures = () => [...storm.ingest.failures, ...storm.api.failures];
    const before = failures();
    for (const turn of [0, 1]) {
      const replicas = [ingests[turn], apis[turn], workers[turn]];
      const exits = Promise.all(replicas.map((replica) => replica.stop()));
      for (const { url } of replicas.slice(0, 2))
        await eventually(async () => assert.equal((await fetch(`${url}/readyz`)).status, 503));
      assert.deepEqual(await exits, [0, 0, 0]);
      await Promise.all(replicas.map((replica) => replica.start()));
      await storm.answered(APPLIED, 40);
    }
    assert.deepEqual(failures(), before);
  },
};

export const embeddedFaults: Record<string, Fault<Embedded>> = {
  async 'the embedded server is killed in mid-batch'({ server, site }, { storm }) {
    await inMidBatch(site.databaseUrl, storm, () => server.stop('SIGKILL'));
    await server.start();
  },

  async 'the embedded Postgres crashes'({ folder }, { storm }) {
    await folder.stop('immediate');
    await storm.answered(APPLIED, 20);
  },
};

/** One fault under a storm, from start to verdict. Returns how many posts were acknowledged. */
export async function weather<Deployment>(
  fault: Fault<Deployment>,
  deployment: Deployment,
  scene: Scene,
): Promise<number> {
  try {
    await fault(deployment, scene);
    await scene.storm.answered(APPLIED, 40);
    return await scene.storm.settle();
  } finally {
    scene.storm.stop();
  }
}
