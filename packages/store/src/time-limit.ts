import type { Database, Transaction } from './database.ts';
import { raw, setLocally } from './sql.ts';

/** Reads are many small index probes, which compiling would only slow. */
const WHILE_READING = { statement_timeout: '5s', jit: 'off' };

export function inTime<Result>(
  db: Database,
  read: (tx: Transaction) => Promise<Result>,
  settings: Record<string, string> = {},
  isolationLevel?: 'RepeatableRead',
): Promise<Result> {
  return db.$transaction(
    async (tx) => {
      await tx.$executeRaw`SELECT ${raw(setLocally({ ...WHILE_READING, ...settings }))}`;
      return read(tx);
    },
    { isolationLevel },
  );
}

/** For reads that must agree with each other, and that only ever probe indexes. */
export function inSnapshot<Result>(
  db: Database,
  read: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return inTime(db, read, { enable_seqscan: 'off' }, 'RepeatableRead');
}
