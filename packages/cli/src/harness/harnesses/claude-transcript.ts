import { type EventDetails, type Failure, fieldsOf, type Payload, textOf } from './harness.ts';
import { isSince, lastEntry, RECENT_MS, TAIL_BYTES, transcriptTail } from './transcript.ts';

const firstText = ({ message }: Payload): string | undefined =>
  textOf(fieldsOf(fieldsOf(fieldsOf(message).content)[0]).text);

/** The API error that has just ended Claude Code's last turn, if one has. */
export function lastFailure(transcriptPath: unknown): Failure | undefined {
  const last = lastEntry(transcriptTail(transcriptPath, TAIL_BYTES), 'assistant');
  if (last.isApiErrorMessage !== true || !isSince(last, Date.now() - RECENT_MS)) return undefined;
  return { error: textOf(last.error), detail: firstText(last) };
}

/** Escape, or a permission that is refused, ends the turn with this message in the person's name. */
export function interruption(transcriptPath: string, since: number): EventDetails | undefined {
  const last = lastEntry(transcriptTail(transcriptPath, TAIL_BYTES), 'user', 'assistant');
  const isInterrupted = last.type === 'user' && firstText(last)?.startsWith('[Request interrupted by user');
  return isInterrupted && isSince(last, since) ? { kind: 'interrupted' } : undefined;
}
