import { Socket } from 'node:net';
import { PrismaPg } from '@prisma/adapter-pg';
import { type Prisma, PrismaClient } from '../generated/client.ts';
import { preparedStatements } from './prepared.ts';

export type Database = PrismaClient;
export type Transaction = Prisma.TransactionClient;

export const CONNECT_TIMEOUT_MS = 10_000;
const IDLE_MS = 30_000;
const SILENCE_MS = 45_000;

/** A connection that goes silent is closed: timing out the query alone would leave its transaction open. */
function watchedSocket(): Socket {
  const socket = new Socket();
  return socket.setTimeout(SILENCE_MS, () => socket.destroy());
}

export function openDatabase(url: string, poolSize: number): Database {
  const { onConnect, nameOf } = preparedStatements();
  const adapter = new PrismaPg(
    {
      connectionString: url,
      max: poolSize,
      application_name: 'agent-center',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      idleTimeoutMillis: IDLE_MS,
      stream: watchedSocket,
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, whatever its types say
      onConnect,
    },
    { statementNameGenerator: ({ sql }) => nameOf(sql) },
  );
  return new PrismaClient({
    adapter,
    transactionOptions: { maxWait: CONNECT_TIMEOUT_MS, timeout: SILENCE_MS },
  });
}
