import { type Log, occasionalWarning, poll, type Poller } from '@agent-center/runtime';
import { type Database, nextDeadline } from '@agent-center/store';
import type { PipelineProgress } from './pipeline-progress.ts';
import { raiseAlarms } from './raise-alarms.ts';

/**
 * Judges a fleet's deadlines only as far as the posts of its slowest lane have been applied, so that a backlog or
 * an outage raises no false alarm.
 */
export function watchDeadlines(db: Database, pipeline: PipelineProgress, log: Log): Poller {
  async function judgeDue(): Promise<number | undefined> {
    const [next, now] = [await nextDeadline(db), Date.now()];
    if (!next) return undefined;
    await pipeline.keepUptime(now);
    const progress = Date.parse(next) <= now && (await pipeline.read());
    return progress && (await raiseAlarms(db, progress.applied, progress.outageEndOf)) ? 0 : undefined;
  }
  return poll(judgeDue, {
    everyMs: 500,
    minPauseMs: 50,
    onError: occasionalWarning(log, 'Deadlines cannot be judged now'),
  });
}
