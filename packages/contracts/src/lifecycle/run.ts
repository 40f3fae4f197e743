import type { AgentIdentity } from '../access/credentials.ts';
import type { RunReport } from '../runs/report.ts';
import type { StoredRun } from '../runs/stored-run.ts';
import { updateRunState } from './run-state.ts';
import { earliest, latest } from './time.ts';

export interface Reporting {
  report: RunReport;
  /** When it arrived. */
  at: string;
  /** It was set aside for a while, so later reports may have passed it. */
  replay?: boolean;
  /** Its totals of tokens replace the run's even if they are lower, since a late span showed whose they were. */
  isCorrection?: boolean;
}

const DESCRIPTIONS = ['name', 'link', 'folder', 'branch', 'terminal', 'terminal_link'] as const;

/** A run that its first post or report is about to be applied to. */
export function blankRun(id: string, agent: AgentIdentity, runId: string, at: string): StoredRun {
  return {
    id,
    run_id: runId,
    agent_id: agent.id,
    fleet: agent.fleet,
    state: 'working',
    state_since: at,
    started_at: at,
    last_seen_at: at,
    quiet_since: at,
    steps: 0,
    has_open_ask: false,
    is_overdue: false,
    expected_by: null,
    check_at: null,
    reported_state: null,
    reported_at: null,
    expect_again_in: null,
    name: null,
    link: null,
    detail: null,
    folder: null,
    branch: null,
    terminal: null,
    terminal_link: null,
    input_tokens: null,
    output_tokens: null,
  };
}

/** Any post or report starts the run's deadline again, and brings it back if it had gone quiet. */
function seen(run: StoredRun, at: string): StoredRun {
  return {
    ...run,
    last_seen_at: latest(run.last_seen_at, at),
    quiet_since: latest(run.quiet_since, at),
    is_overdue: false,
  };
}

export function afterRunPosted(run: StoredRun, at: string, isOpenAsk: boolean): StoredRun {
  const next = seen(run, at);
  next.has_open_ask ||= isOpenAsk;
  return updateRunState(next, at);
}

/** Totals never go down, whatever the order in which they come. */
const highest = (total: number | null, sent?: number): number | null =>
  sent === undefined ? total : Math.max(total ?? 0, sent);

/** What a report says replaces what the run said, unless a later report came first. Then it only fills gaps. */
export function afterRunReported(
  run: StoredRun,
  { report, at: arrival, replay, isCorrection }: Reporting,
): StoredRun {
  const at = earliest(arrival, report.at);
  // Replicas' clocks differ a little, so its time of arrival cannot make a report late, unless it was set aside.
  const orderedAt = replay ? at : report.at;
  const isLate = orderedAt !== undefined && orderedAt < (run.reported_at ?? orderedAt);
  const isOtherState = report.state !== undefined && report.state !== run.reported_state;

  const next = seen(run, arrival);
  next.started_at = earliest(earliest(run.started_at, at), report.started_at);
  next.input_tokens = highest(isCorrection ? null : run.input_tokens, report.input_tokens);
  next.output_tokens = highest(isCorrection ? null : run.output_tokens, report.output_tokens);
  for (const name of DESCRIPTIONS)
    next[name] = isLate ? (run[name] ?? report[name] ?? null) : (report[name] ?? run[name]);

  if (isLate) {
    next.reported_state ??= report.state ?? null;
    // A deadline is about its own report's state: one for working must not make a waiting run lost.
    if (!isOtherState || !run.reported_state) next.expect_again_in ??= report.expect_again_in ?? null;
  } else {
    next.reported_state = report.state ?? run.reported_state;
    next.detail = report.detail ?? (isOtherState ? null : run.detail);
    next.expect_again_in = report.expect_again_in ?? (isOtherState ? null : run.expect_again_in);
    if (report.state ?? report.detail) next.reported_at = latest(at, run.reported_at);
  }
  return updateRunState(next, at);
}

export interface AskOutcome {
  at: string;
  /** Whether the run is left with any open ask. */
  hasOpenAsk: boolean;
  /** Whether the agent itself resolved the ask. */
  isResolved: boolean;
}

/**
 * One of the run's asks has ended or come back. The time that it waited was no silence, so its deadline starts
 * again. A run that never reported has none, and goes back to work only if its own agent has moved on.
 */
export function afterRunAskChanged(run: StoredRun, { at, hasOpenAsk, isResolved }: AskOutcome): StoredRun {
  const startsAgain = isResolved || run.reported_state === 'working' || run.expect_again_in !== null;
  const quiet_since = startsAgain ? latest(run.quiet_since, at) : run.quiet_since;
  return updateRunState({ ...run, quiet_since, has_open_ask: hasOpenAsk, is_overdue: false }, at);
}
