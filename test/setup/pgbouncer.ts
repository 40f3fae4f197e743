import { startCluster, TO_LOOPBACK } from '../support/deployments.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { startPostgres } from '../support/postgres.ts';

export default async function setup(project) {
  const postgres = await startPostgres();
  const bouncer = await startPgBouncer(postgres.url);
  const cluster = await startCluster({
    postgres,
    settings: { ...TO_LOOPBACK, DATABASE_URL: bouncer.url },
  });
  project.provide('site', cluster.site);
  return async () => {
    await cluster.destroy();
    await bouncer.destroy();
    await postgres.destroy();
  };
}
