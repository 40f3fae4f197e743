import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { type Database, finishAbandonedHandovers } from '@agent-center/store';

/** An API replica can die while a blocker changes hands. This gives the rest of its asks to the new owner. */
export function keepHandoversFinished(db: Database, log: Log): Poller {
  return poll(() => finishAbandonedHandovers(db).then(() => undefined), {
    everyMs: 2000,
    onError: occasionalWarning(log, 'Blockers that were changing owner cannot be finished now'),
  });
}
