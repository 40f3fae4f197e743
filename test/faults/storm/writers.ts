import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Cluster, workerName } from '../../support/deployments.ts';
import { query } from '../../support/postgres.ts';
import type { Server } from '../../support/server.ts';

/** Until `meanwhile` ends, a worker that comes to write to the table stops in that statement, with its locks held. */
export async function whileWritesStall<Result>(
  databaseUrl: string,
  meanwhile: () => Promise<Result>,
  table = 'receipts',
): Promise<Result> {
  const holder = new pg.Client(databaseUrl).on('error', () => undefined);
  await holder.connect();
  try {
    await holder.query(`BEGIN; LOCK ${table} IN SHARE MODE`);
    return await meanwhile();
  } finally {
    await holder.end();
  }
}

/**
 * Waits until every worker is stalled in a write of its own, or for `limitMs`, and returns those that are. A
 * worker that waits for a lock that another worker holds does not count.
 */
export async function stalledWorkers({ site, workers }: Cluster, limitMs: number): Promise<Server[]> {
  for (const deadline = Date.now() + limitMs; ; await sleep(100)) {
    const rows = await query(
      site.databaseUrl,
      `SELECT application_name AS name FROM pg_locks JOIN pg_stat_activity USING (pid)
       WHERE NOT granted AND relation = 'receipts'::regclass AND mode = 'RowExclusiveLock'`,
    );
    const stalled = workers.filter(({ url }) =>
      rows.some(({ name }) => name === workerName(new URL(url).port)),
    );
    if (stalled.length === workers.length || Date.now() > deadline) return stalled;
  }
}
