import { type Failure, fieldsOf, type Payload, textOf } from './harness.ts';
import { isSince, lastEntry, RECENT_MS, TAIL_BYTES, transcriptTail } from './transcript.ts';

/** A turn's settings are written at its start, and a long turn puts megabytes of output after them. */
const TURN_BYTES = 32 * 1024 * 1024;
/** The second is the setting's earlier name. */
const AUTOMATIC_REVIEWERS: unknown[] = ['auto_review', 'guardian_subagent'];
/** Each of Codex's apps may have a reviewer of its own, which the transcript does not show. */
const APP_TOOL_PREFIX = 'mcp__codex_apps__';

function reviewsAutomatically({ approvals_reviewer, approval_policy }: Payload): boolean {
  // Under any other policy, Codex asks the person whoever the reviewer is.
  const isReviewed = approval_policy === 'on-request' || 'granular' in fieldsOf(approval_policy);
  return isReviewed && AUTOMATIC_REVIEWERS.includes(approvals_reviewer);
}

/**
 * Whether Codex's reviewer, and not a person, will answer this permission request. The event comes before that
 * choice and does not say, but the transcript has the turn's settings. In any doubt, it is a person.
 */
export function isReviewedAutomatically({ transcript_path, turn_id, tool_name }: Payload): boolean {
  if (String(tool_name).startsWith(APP_TOOL_PREFIX)) return false;
  const tail = transcriptTail(transcript_path, TURN_BYTES);
  const turn = fieldsOf(lastEntry(tail, 'turn_context').payload);
  // The person may have changed the settings since the turn began.
  const { thread_settings } = fieldsOf(lastEntry(tail, 'turn_context', 'thread_settings_applied').payload);
  return turn.turn_id === turn_id && [turn, fieldsOf(thread_settings ?? turn)].every(reviewsAutomatically);
}

/** The API error that has ended Codex's last turn, if one has. No hook fires for it. */
export function lastFailure(transcriptPath: unknown, since = Date.now() - RECENT_MS): Failure | undefined {
  const last = lastEntry(transcriptTail(transcriptPath, TAIL_BYTES), 'task_started', 'task_complete');
  const { error } = fieldsOf(last.payload);
  if (!error || !isSince(last, since)) return undefined;
  const { codex_error_info, message } = fieldsOf(error);
  return {
    error: codex_error_info === 'other' ? undefined : textOf(codex_error_info),
    detail: textOf(message),
  };
}
