import type { Database, Transaction } from '../database.ts';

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
      SELECT card_version, receipt_id, horizon,
        set_config('idle_in_transaction_session_timeout', '8s', true), set_config('jit', 'off', true),
        -- A table's statistics may date from when it was empty.
        set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
        -- A commit that is lost takes its progress with it, and is simply done again.
        set_config('synchronous_commit', 'off', true)
      FROM rollup_progress FOR UPDATE SKIP LOCKED`;
    return progress && work(tx, progress);
  });
}
