import * as store from '@agent-center/store';
import { startPostgres } from './postgres.ts';
import { ROOT } from './server.ts';

export interface BareStore {
  url: string;
  db: store.Database;
  destroy: () => Promise<void>;
}

/** A migrated Postgres with no server on it, for a test that calls the store's or the worker's code itself. */
export async function startBareStore(): Promise<BareStore> {
  const postgres = await startPostgres();
  await store.migrate(postgres.url, `${ROOT}prisma/migrations`).catch(async (error: unknown) => {
    await postgres.destroy();
    throw error;
  });
  const db = store.openDatabase(postgres.url, 5);
  return { url: postgres.url, db, destroy: () => db.$disconnect().then(() => postgres.destroy()) };
}
