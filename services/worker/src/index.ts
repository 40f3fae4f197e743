import type { Runtime, Service } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import type { Scrubber } from '@agent-center/secrets/scrubber';
import type { Database } from '@agent-center/store';
import { keepCardsWithAgents, keepLanesWithAgents } from './agents/follow-changes.ts';
import { applyMessages, applyTogether } from './apply/apply-messages.ts';
import { regrouper } from './apply/regroup.ts';
import { outcomeReporter } from './consume/report-outcomes.ts';
import { watchJobs } from './job-watch/job-watch.ts';
import { startPingWork } from './pings/index.ts';
import { scheduleRetention } from './retention.ts';
import { startRollups } from './rollups/rollups.ts';
import { watchRuleEnds } from './rules/watch.ts';
import { keepHandoversFinished } from './background/handovers.ts';
import { keepBlocksWritten, keepSearchIndexMerged } from './background/indexes.ts';
import { keepOlderAsksCounted } from './background/older-asks.ts';
import { startSignalWork } from './awareness/index.ts';
import { keepUnreadMessagesApplied } from './background/unread-messages.ts';
import { PipelineProgress } from './deadlines/pipeline-progress.ts';
import { keepRunsWithAsks } from './runs/follow-asks.ts';
import { watchRuns } from './runs/watch.ts';
import { watchDeadlines } from './deadlines/watch.ts';
import { watchDigests } from './digests/watch.ts';
import { keepAsksSwept } from './escalations/sweep.ts';
import { watchSteps } from './escalations/watch.ts';
import { watchSnoozes } from './snoozes/watch.ts';
import { keepSpanTreesExpired } from './spans/expire.ts';
import { watchThrottles } from './throttles/watch.ts';

export interface WorkerOptions extends Runtime {
  db: Database;
  transport: Transport;
  scrubber: Scrubber;
}

export async function startWorker(options: WorkerOptions): Promise<Service> {
  const { settings, log, db, transport } = options;
  const reportOutcomes = outcomeReporter(options, transport.wakeups);
  const regroup = regrouper(db, options.scrubber, log);
  const pipeline = new PipelineProgress(db, transport);
  const tasks = [
    await keepOlderAsksCounted(db, log),
    transport.messageQueue('posts').consumeByLane(async (jobs, isOneLane) => {
      const messages = jobs.flatMap((job) => job.messages);
      if (messages.length === 0) return;
      await regroup(messages);
      reportOutcomes(jobs, await (isOneLane ? applyMessages : applyTogether)(db, messages));
    }),
    ...(await startSignalWork(options, db, transport)),
    ...startPingWork(options, db, transport),
    watchSnoozes(db, log),
    watchRuleEnds(db, log),
    watchDeadlines(db, pipeline, log),
    watchRuns(options, db, pipeline),
    keepRunsWithAsks(db, log),
    keepUnreadMessagesApplied(db, log),
    watchThrottles(db, log),
    watchSteps(options, db, transport),
    watchDigests(db, transport, log),
    keepAsksSwept(db, log),
    keepSearchIndexMerged(db, log),
    keepBlocksWritten(db, log),
    keepHandoversFinished(db, log),
    keepSpanTreesExpired(db, log),
    keepCardsWithAgents(db, log),
    keepLanesWithAgents(db, transport, log),
    startRollups({ db, transport, log, retentionDays: settings.RETENTION_DAYS }),
  ];
  if (settings.PRUNE_EVERY_HOURS > 0) {
    tasks.push(
      scheduleRetention({
        db,
        transport,
        log,
        retention: settings,
        everyHours: settings.PRUNE_EVERY_HOURS,
      }),
    );
  }
  if (settings.JOB_WATCH_NAMESPACES) tasks.push(await watchJobs(options, settings.JOB_WATCH_NAMESPACES));
  return { endpoints: [], stop: async () => void (await Promise.all(tasks.map((task) => task.stop()))) };
}
