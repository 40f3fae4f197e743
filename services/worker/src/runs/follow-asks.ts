import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { type Database, followChangedAsks } from '@agent-center/store';

/** While more remain, it rests this many times as long as it worked. */
const REST_RATIO = 4;

/** Brings up to date the runs that could not follow their ask in the transaction that changed it. */
export function keepRunsWithAsks(db: Database, log: Log): Poller {
  async function followChunk(): Promise<number | undefined> {
    const started = performance.now();
    return (await followChangedAsks(db)) ? (performance.now() - started) * REST_RATIO : undefined;
  }
  const onError = occasionalWarning(log, 'Runs cannot follow their asks now');
  return poll(followChunk, { everyMs: 1000, onError });
}
