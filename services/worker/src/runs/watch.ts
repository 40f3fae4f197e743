import type { StoredRun } from '@agent-center/contracts';
import { occasionalWarning, poll, type Poller, type Runtime } from '@agent-center/runtime';
import { checkRuns, type Database, firstRunChecks, type ReadCoverage } from '@agent-center/store';
import { Counter, Gauge } from 'prom-client';
import { readCoverage, type Silence } from '../deadlines/coverage.ts';
import type { PipelineProgress, Progress } from '../deadlines/pipeline-progress.ts';

/** The fleets that have runs to check share this many in a round. */
const RUNS_PER_ROUND = 500;
const MIN_RUNS_PER_FLEET = 20;

/** While more are due, it rests this many times as long as it worked, and so leaves the database to posting. */
const REST_RATIO = 4;

/** The time that a run waited on an ask is no part of its silence. */
const silenceOf = ({ agent_id, quiet_since }: StoredRun): Silence => ({
  agent_id,
  last_seen_at: quiet_since,
});

function coverageReader(progress: Progress): ReadCoverage {
  return async (feed, runs, owners) => {
    const coverageOf = await readCoverage(feed, progress, owners, runs.map(silenceOf));
    return (run) => coverageOf(silenceOf(run), run.fleet);
  };
}

/** Ends the runs that have been quiet for too long. Fleets take turns, each as far as its posts have been applied. */
export function watchRuns({ log, metrics }: Runtime, db: Database, pipeline: PipelineProgress): Poller {
  const onError = occasionalWarning(log, 'Quiet runs cannot be checked now');
  const ended = new Counter({
    name: 'agent_center_runs_gone_quiet_total',
    help: 'Runs that were quiet for too long, by whether they count as lost or as done',
    labelNames: ['state'],
    registers: [metrics],
  });
  for (const state of ['lost', 'done']) ended.inc({ state }, 0);
  const delay = new Gauge({
    name: 'agent_center_run_check_delay_seconds',
    help: 'How long the oldest run that may have gone quiet has waited to be checked',
    registers: [metrics],
  });

  /** Returns true if the fleet has more. */
  async function takeTurn(fleet: string, limit: number, progress: Progress): Promise<boolean> {
    const { time: until } = progress.applied.behind.find((each) => each.fleet === fleet) ?? progress.applied;
    const checked = await checkRuns(db, { fleet, until, limit }, coverageReader(progress));
    for (const { is_overdue, state } of checked) if (is_overdue) ended.inc({ state });
    return checked.length === limit;
  }

  async function runRound(): Promise<number | undefined> {
    const [firsts, now] = [await firstRunChecks(db), Date.now()];
    const due = firsts.filter(({ check_at }) => Date.parse(check_at) <= now);
    delay.set(due.reduce((most, { check_at }) => Math.max(most, now - Date.parse(check_at)), 0) / 1000);
    if (firsts.length > 0) await pipeline.keepUptime(now);
    const progress = due.length > 0 && (await pipeline.read());
    if (!progress) return undefined;

    const limit = Math.max(MIN_RUNS_PER_FLEET, Math.ceil(RUNS_PER_ROUND / due.length));
    let hasMore = false;
    for (const { fleet } of due) if (await takeTurn(fleet, limit, progress).catch(onError)) hasMore = true;
    return hasMore ? (Date.now() - now) * REST_RATIO : undefined;
  }

  return poll(runRound, { everyMs: 500, minPauseMs: 50, onError });
}
