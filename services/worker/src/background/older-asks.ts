import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { countOlderAsks, type Database } from '@agent-center/store';

/** Blockers are incomplete until this is done, so it takes a larger share than other work in the background. */
const PAUSE_RATIO = 2;

/** Counts the asks that version 1.0.0 stored. For most feeds the first chunk is all, and is done on return. */
export async function keepOlderAsksCounted(db: Database, log: Log): Promise<Poller> {
  const onError = occasionalWarning(log, 'Asks from an older version cannot be counted into blockers now');
  async function countChunk(): Promise<number | undefined> {
    const started = performance.now();
    return (await countOlderAsks(db)) ? (performance.now() - started) * PAUSE_RATIO : undefined;
  }
  await countChunk().catch(onError);
  return poll(countChunk, { everyMs: 1000, onError });
}
