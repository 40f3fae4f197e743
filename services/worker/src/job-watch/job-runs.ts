import { plainText, type RunReport } from '@agent-center/contracts';
import type { V1Job } from '@kubernetes/client-node';
import { endOf, ownerOf, runIdOf } from './job-report.ts';
import type { JobUpdate } from './job-source.ts';

/** A quiet watch is renewed every four minutes, and that is when heartbeats are sent. */
const HEARTBEAT_MS = 3 * 60_000;
const DEADLINE_SECONDS = 15 * 60;

export interface JobRun {
  namespace: string;
  report: RunReport;
}

/** A time is a Date when the Job comes from a list, and a string when it comes from a watch. */
const iso = (time: Date | string | undefined): string | undefined => time && new Date(time).toISOString();

/** Each state has the time that Kubernetes gave it, so a worker whose watch lags cannot bring back an older one. */
function stateOf(job: V1Job, deletedAt?: Date): Omit<RunReport, 'run_id'> {
  const end = endOf(job);
  if (end?.type === 'Complete') return { state: 'done', at: iso(end.lastTransitionTime) };
  if (end) {
    const detail = plainText(end.reason?.slice(0, 100) ?? '') || undefined;
    return { state: 'failed', detail, at: iso(end.lastTransitionTime) };
  }
  if (deletedAt) return { state: 'failed', detail: 'Deleted before it finished', at: iso(deletedAt) };
  const suspension = job.status?.conditions?.find(({ type }) => type === 'Suspended');
  return {
    ...(suspension?.status === 'True' ? { state: 'waiting', detail: 'Suspended' } : { state: 'working' }),
    at: iso(suspension?.lastTransitionTime ?? job.metadata?.creationTimestamp),
    expect_again_in: DEADLINE_SECONDS,
  };
}

function runOf(job: V1Job, deletedAt?: Date): JobRun {
  const { kind, name } = ownerOf(job);
  const started_at = iso(job.metadata?.creationTimestamp);
  return {
    namespace: job.metadata?.namespace ?? '',
    report: { run_id: runIdOf(job), name: `${kind} ${name}`, started_at, ...stateOf(job, deletedAt) },
  };
}

/** Decides what to report of the runs of one watch's Jobs. A Job changes with each of its pods, and its run seldom. */
export class JobRuns {
  readonly #running = new Map<string, { run: JobRun; sentAt: number }>();

  /** The runs whose state has changed, and those that are due a heartbeat. */
  due({ jobs, deleted = [], isComplete }: JobUpdate, now: Date): JobRun[] {
    // A Job that a new list lacks was deleted unseen. Without heartbeats, its run is lost.
    if (isComplete) this.#running.clear();
    const unfinished = deleted.filter((job) => !endOf(job));
    const changed = [...jobs.map((job) => runOf(job)), ...unfinished.map((job) => runOf(job, now))].filter(
      ({ report }) => report.state !== this.#running.get(report.run_id)?.run.report.state,
    );
    const due = new Map<string, JobRun>();
    for (const [id, { run, sentAt }] of this.#running) {
      if (now.getTime() - sentAt < HEARTBEAT_MS) break;
      due.set(id, run);
    }
    for (const run of changed) due.set(run.report.run_id, run);
    return [...due.values()];
  }

  /** Call it once they are queued. */
  markSent(runs: readonly JobRun[], now: Date): void {
    for (const run of runs) {
      const { run_id, expect_again_in } = run.report;
      // This keeps the map in the order of sending.
      this.#running.delete(run_id);
      if (expect_again_in) this.#running.set(run_id, { run, sentAt: now.getTime() });
    }
  }
}
