import { setTimeout as sleep } from 'node:timers/promises';
import { type Namespaces, occasionalWarning, within } from '@agent-center/runtime';
import { openCluster } from '@agent-center/runtime/kubernetes';
import { Gauge } from 'prom-client';
import { JobRuns } from './job-runs.ts';
import { JobSource, VersionExpiredError } from './job-source.ts';
import { jobReporter, type JobWatchOptions } from './queue-reports.ts';

const MIN_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 15_000;
const STOP_MS = 2000;

/**
 * Every worker watches, with no leader. A Job's event time makes it count once, however often it is reported.
 */
export async function watchJobs(
  options: JobWatchOptions,
  namespaces: Namespaces,
): Promise<{ stop: () => Promise<void> }> {
  const { settings, log, metrics } = options;
  const cluster = await openCluster(settings, 'JOB_WATCH_NAMESPACES');
  const report = jobReporter(options);
  const stopping = new AbortController();
  const up = new Gauge({
    name: 'agent_center_job_watch_up',
    help: 'Whether Jobs are being followed',
    labelNames: ['watched_namespace'],
    registers: [metrics],
  });

  /**
   * The resource version advances only after the reports are queued. After an outage the watch resumes from
   * there, so nothing has to be buffered.
   */
  async function follow(source: JobSource): Promise<void> {
    const labels = { watched_namespace: source.namespace ?? '*' };
    const warn = occasionalWarning(log.child(labels), 'Jobs cannot be followed now');
    const { signal } = stopping;
    const runs = new JobRuns();
    let version: string | undefined;
    up.set(labels, 0);
    for (
      let backoffMs = MIN_BACKOFF_MS;
      !signal.aborted;
      await sleep(backoffMs, undefined, { signal }).catch(() => undefined)
    ) {
      try {
        const updates = version ? source.watch(version, signal) : [await source.list()];
        for await (const update of updates) {
          const now = new Date();
          const due = runs.due(update, now);
          await report(update.jobs, due, now);
          runs.markSent(due, now);
          if (version) up.set(labels, 1);
          version = update.version ?? version;
        }
        backoffMs = MIN_BACKOFF_MS;
      } catch (error) {
        if (error instanceof VersionExpiredError) version = undefined;
        else if (!signal.aborted) warn(error);
        up.set(labels, 0);
        backoffMs = Math.min(backoffMs * 2, MAX_BACKOFF_MS);
      }
    }
  }

  const following = (namespaces === 'all' ? [undefined] : namespaces).map((namespace) =>
    follow(new JobSource(cluster, namespace, settings.JOB_WATCH_SELECTOR)),
  );
  return {
    async stop() {
      stopping.abort();
      await within(STOP_MS, Promise.all(following));
    },
  };
}
