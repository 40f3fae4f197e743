import { type Log, occasionalWarning, type Poller } from '@agent-center/runtime';
import { type Database, deleteExpiredSpanTrees } from '@agent-center/store';
import { pollInChunks } from '../background/poll-in-chunks.ts';

/** Span trees last for hours, and so cannot wait for the daily prune. */
export function keepSpanTreesExpired(db: Database, log: Log): Poller {
  return pollInChunks(
    () => deleteExpiredSpanTrees(db, new Date()),
    60_000,
    occasionalWarning(log, 'The ids of old spans cannot be deleted now'),
  );
}
