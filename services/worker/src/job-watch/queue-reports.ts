import { laneOf, MAX_JOB_WEIGHT, type Message, newMessageId, weightOf } from '@agent-center/contracts';
import { occasionalWarning, type Runtime, splitByWeight } from '@agent-center/runtime';
import type { Transport } from '@agent-center/runtime/queue';
import { Scrub, type Scrubber } from '@agent-center/secrets/scrubber';
import { type Database, findOrRegisterAgent, UndeclaredFleet } from '@agent-center/store';
import type { V1Job } from '@kubernetes/client-node';
import { reportOfJob } from './job-report.ts';
import type { JobRun } from './job-runs.ts';

const DAY_MS = 86_400_000;

export interface JobWatchOptions extends Runtime {
  db: Database;
  transport: Transport;
  scrubber: Scrubber;
}

/**
 * Queues a fire or a resolve for each finished Job, oldest first, and then the reports of the runs. Each namespace
 * reports as its own agent.
 */
export function jobReporter({
  settings,
  log,
  db,
  transport,
  scrubber,
}: JobWatchOptions): (jobs: V1Job[], runs: JobRun[], now: Date) => Promise<void> {
  const queue = transport.messageQueue('posts');
  const warn = occasionalWarning(log, 'The Jobs of a namespace are not reported');
  /** One namespace that is not declared must not hold up the reports of the others. */
  function skipUndeclared(error: unknown): undefined {
    if (!(error instanceof UndeclaredFleet)) throw error;
    warn(error);
  }

  return async (jobs, runs, now) => {
    // Skip Jobs that ended before the retention. Pruning has deleted the record that they were counted, so they
    // would be counted again.
    const retainedSince = settings.RETENTION_DAYS ? now.getTime() - settings.RETENTION_DAYS * DAY_MS : 0;
    const ended = jobs
      .flatMap((job) => reportOfJob(job, (message) => new Scrub(scrubber).field('body', message)) ?? [])
      .filter(({ report }) => Date.parse(report.stamp.at) > retainedSince)
      .sort((a, b) => Date.parse(a.report.stamp.at) - Date.parse(b.report.stamp.at));
    const retained = runs.filter(
      ({ report }) => report.expect_again_in ?? Date.parse(report.at ?? '') > retainedSince,
    );

    for (const fleet of new Set([...ended, ...retained].map(({ namespace }) => namespace))) {
      const bound = { binding: `job-watch:${fleet}`, name: `Jobs in ${fleet}`, fleet };
      const agent = await findOrRegisterAgent(db, bound, settings, now).catch(skipUndeclared);
      if (!agent) continue;
      const isOfFleet = ({ namespace }: { namespace: string }): boolean => namespace === fleet;
      const messages = [
        ...ended
          .filter(isOfFleet)
          .map(({ report }) =>
            report.kind === 'fire' ? { ...report, post: new Scrub(scrubber).post(report.post) } : report,
          ),
        ...retained
          .filter(isOfFleet)
          .map(({ report }) => ({ kind: 'run' as const, report: new Scrub(scrubber).runReport(report) })),
      ].map((each): Message => ({
        ...each,
        id: newMessageId(now.getTime()),
        agent_id: agent.id,
        at: now.toISOString(),
      }));
      for (const { items, weight } of splitByWeight(messages, weightOf, MAX_JOB_WEIGHT))
        await queue.add({ lane: laneOf(agent), weight, messages: items });
    }
  };
}
