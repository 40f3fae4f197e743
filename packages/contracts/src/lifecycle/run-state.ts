import type { RunState } from '../runs/state.ts';
import type { StoredRun } from '../runs/stored-run.ts';
import { type Coverage, laterDeadline } from './deadline.ts';
import { earliest, latest, secondsAfter } from './time.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;

/** In seconds. A run that says it is working has a deadline even if it names none. */
function deadlineOf({ expect_again_in, reported_state }: StoredRun): number | null {
  return expect_again_in ?? (reported_state === 'working' ? HOUR : null);
}

/** For how many seconds it may be quiet, or null if no silence would change its state. */
function quietLimitOf(run: StoredRun): number | null {
  const { reported_state, has_open_ask, is_overdue } = run;
  if (has_open_ask || is_overdue || reported_state === 'done' || reported_state === 'failed') return null;
  return deadlineOf(run) ?? (reported_state === 'waiting' ? DAY : HOUR);
}

/** A run's state as readers see it. */
export function runStateOf(run: StoredRun): RunState {
  if (run.reported_state === 'failed') return 'failed';
  // Even a run that is done has left its question behind.
  if (run.has_open_ask) return 'waiting';
  if (run.reported_state === 'done') return 'done';
  // A run with no deadline promised nothing, so its silence is no sign of trouble.
  if (run.is_overdue) return deadlineOf(run) === null ? 'done' : 'lost';
  return run.reported_state ?? 'working';
}

/**
 * Brings the fields that follow from the others up to date, after an event at the time `at`. It does so in place,
 * because every post of a run comes through here, so `next` must be the caller's own copy.
 */
export function updateRunState(next: StoredRun, at: string): StoredRun {
  const state = runStateOf(next);
  const limit = quietLimitOf(next);
  const due = limit === null ? null : secondsAfter(next.quiet_since, limit);
  if (state !== next.state) next.state_since = latest(at, next.started_at);
  next.state = state;
  next.expected_by = deadlineOf(next) === null ? null : due;
  // This is indexed, so a post does not put it off. The worker does, when it comes due.
  next.check_at = due && earliest(due, next.check_at);
  return next;
}

/** A run whose `check_at` has come. It has been quiet for too long, or it is to be checked again later. */
export function afterRunChecked(run: StoredRun, coverage: Coverage): StoredRun {
  const limit = quietLimitOf(run);
  if (limit === null) return { ...run, check_at: null };
  const due = secondsAfter(run.quiet_since, limit);
  const later = laterDeadline(due, limit, coverage);
  if (later) return { ...run, check_at: later, expected_by: run.expected_by && later };
  // One that is lost became so at its deadline. One that is done has done nothing since it was last seen.
  const at = deadlineOf(run) === null ? latest(run.last_seen_at, run.state_since) : latest(due, run.check_at);
  return updateRunState({ ...run, is_overdue: true }, at);
}
