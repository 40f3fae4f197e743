import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { CONNECT_TIMEOUT_MS } from './database.ts';

// Prisma's own runner is a native download, which closed networks cannot fetch. This one keeps the
// same ledger under the same lock, so either can follow the other.
const PRISMA_LOCK = 72707369;

const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** A migration with this in its name breaks the releases before it. Any other leaves them working. */
const BREAKING = '_breaking_';

export class IncompatibleSchema extends Error {}

interface Migration {
  name: string;
  script: string;
  checksum: string;
}

async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const script = await readFile(join(folder, name, 'migration.sql'), 'utf8');
      return { name, script, checksum: createHash('sha256').update(script).digest('hex') };
    }),
  );
}

async function readLedger(client: pg.Client): Promise<Map<string, string>> {
  const { rows: found } = await client.query<{ ledger: string | null }>(
    `SELECT to_regclass('_prisma_migrations') AS ledger`,
  );
  if (!found[0]?.ledger) return new Map();
  const { rows } = await client.query<{ migration_name: string; checksum: string }>(
    'SELECT migration_name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL',
  );
  return new Map(rows.map((row) => [row.migration_name, row.checksum]));
}

async function findPending(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  const ledger = await readLedger(client);
  for (const [name, checksum] of ledger) {
    const ours = migrations.find((migration) => migration.name === name);
    if (!ours && name.includes(BREAKING)) {
      throw new IncompatibleSchema(
        `A newer Agent Center has changed this database (${name}). Upgrade to that release.`,
      );
    }
    if (ours && ours.checksum !== checksum) {
      throw new IncompatibleSchema(
        `This database ran a different ${name} migration. Use the build that made it, or another database.`,
      );
    }
  }
  return migrations.filter(({ name }) => !ledger.has(name));
}

async function applyNext(client: pg.Client, migrations: Migration[]): Promise<string | undefined> {
  await client.query('BEGIN');
  await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
  const [next] = await findPending(client, migrations);
  if (next) {
    await client.query(CREATE_LEDGER);
    await client.query(next.script);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), next.checksum, next.name],
    );
  }
  await client.query('COMMIT');
  return next?.name;
}

async function withClient<Result>(url: string, use: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  // A lost connection also fails the query in flight, which reports it.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return await use(client);
  } finally {
    await client.end();
  }
}

/** Applies what is pending, each migration in a transaction of its own, and returns their names. */
export async function migrate(url: string, folder: string): Promise<string[]> {
  const migrations = await readMigrations(folder);
  return withClient(url, async (client) => {
    const applied: string[] = [];
    for (let name; (name = await applyNext(client, migrations));) applied.push(name);
    return applied;
  });
}

export async function pendingMigrations(url: string, folder: string): Promise<string[]> {
  const migrations = await readMigrations(folder);
  const pending = await withClient(url, (client) => findPending(client, migrations));
  return pending.map(({ name }) => name);
}
