import { type Failure, fieldsOf, textOf } from './harness.ts';
import { lastEntry, transcriptTail } from './transcript.ts';

const TAIL_BYTES = 256 * 1024;
/** An older error is ignored, because a person has already seen it or it belongs to a session that was resumed. */
const RECENT_MS = 30_000;

/** The API error that has just ended Claude Code's last turn, if one has. */
export function lastFailure(transcriptPath: unknown): Failure | undefined {
  const last = lastEntry(transcriptTail(transcriptPath, TAIL_BYTES), 'assistant');
  if (last.isApiErrorMessage !== true || Date.now() - Date.parse(String(last.timestamp)) > RECENT_MS)
    return undefined;
  const block = fieldsOf(fieldsOf(last.message).content)[0];
  return { error: textOf(last.error), detail: textOf(fieldsOf(block).text) };
}
