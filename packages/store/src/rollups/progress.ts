import type { Database, Transaction } from '../database.ts';
import { raw, setLocally } from '../sql.ts';

const WHILE_COUNTING = {
  idle_in_transaction_session_timeout: '8s',
  jit: 'off',
  // A table's statistics may date from when it was empty.
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  // A commit that is lost takes its progress with it, and is simply done again.
  synchronous_commit: 'off',
};

export interface Progress {
  card_version: bigint;
  receipt_id: string;
  horizon: Date;
}

/**
 * Runs one chunk of work on the rollups, unless another worker is in the middle of one. The counts and the
 * progress commit together, so a crash repeats nothing. It takes none of the feed's locks.
 */
export function withProgress<Result>(
  db: Database,
  work: (tx: Transaction, progress: Progress) => Promise<Result>,
): Promise<Result | undefined> {
  return db.$transaction(async (tx) => {
    const [progress] = await tx.$queryRaw<Progress[]>`
      SELECT card_version, receipt_id, horizon, ${raw(setLocally(WHILE_COUNTING))}
      FROM rollup_progress FOR UPDATE SKIP LOCKED`;
    return progress && work(tx, progress);
  });
}
