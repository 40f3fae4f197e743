import { Socket } from 'node:net';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Prisma, PrismaClient } from '../generated/client.ts';
import { failFastPool } from './connections/fail-fast-pool.ts';
import { type Connections, Pipeline } from './connections/pipeline.ts';
import { ReadSlots } from './connections/read-slots.ts';
import { preparedStatements } from './prepared.ts';

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

/** The database, or a transaction that a write is to be part of. */
export type Writer = Database | Pipeline;

export const CONNECT_TIMEOUT_MS = 10_000;
const IDLE_TIMEOUT_MS = 30_000;
const SOCKET_TIMEOUT_MS = 45_000;

/** Closes a connection that has stopped answering. Timing out only the query would leave its transaction open. */
function socketWithTimeout(): Socket {
  const socket = new Socket();
  return socket.setTimeout(SOCKET_TIMEOUT_MS, () => socket.destroy());
}

export interface DatabaseOptions {
  /** Whether queries fail within seconds when Postgres is frozen. It suits a process that answers requests. */
  failsFast?: boolean;
  /** The schema of the tables, if it is not `public`. The URL's search path must lead there too. */
  schema?: string;
}

const readSlots = new WeakMap<Database, ReadSlots>();

export function readSlotsOf(db: Database): ReadSlots {
  const slots = readSlots.get(db);
  if (!slots) throw new Error('A read with a time limit needs the database itself, and not a transaction.');
  return slots;
}

const connections = new WeakMap<Database, Connections>();

/** Runs `write` in a pipelined transaction, which is `db` itself if that is one. */
export async function inPipeline<Result>(
  db: Writer,
  write: (tx: Pipeline) => Promise<Result>,
): Promise<Result> {
  if (!(db instanceof Pipeline)) return Pipeline.run(connections.get(db) as Connections, write);
  const result = await write(db);
  await db.settle();
  return result;
}

export function openDatabase(
  url: string,
  poolSize: number,
  { failsFast, schema }: DatabaseOptions = {},
): Database {
  const { onConnect, nameOf } = preparedStatements();
  const config: pg.PoolConfig = {
    connectionString: url,
    max: poolSize,
    application_name: 'agent-center',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idleTimeoutMillis: IDLE_TIMEOUT_MS,
    stream: socketWithTimeout,
    pipeline: true,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, whatever its types say
    onConnect,
  };
  const pool = failsFast ? failFastPool(config, socketWithTimeout) : new pg.Pool(config);
  const adapter = new PrismaPg(pool, {
    statementNameGenerator: ({ sql }) => nameOf(sql),
    disposeExternalPool: true,
    schema,
  });
  const db = new PrismaClient({
    adapter,
    transactionOptions: { maxWait: CONNECT_TIMEOUT_MS, timeout: SOCKET_TIMEOUT_MS },
  });
  readSlots.set(db, new ReadSlots(poolSize, CONNECT_TIMEOUT_MS));
  connections.set(db, { pool, nameOf });
  // An idle connection that is lost is simply replaced.
  pool.on('error', () => undefined);
  return db;
}
