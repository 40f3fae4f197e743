import { type EventDetails, textOf } from './harness.ts';
import { isSince, lastEntry, TAIL_BYTES, transcriptTail } from './transcript.ts';

/** The API error or the interruption that has ended Gemini CLI's last turn. Only what it showed the person tells. */
export function abnormalEnd(transcriptPath: unknown, since: number): EventDetails | undefined {
  const tail = transcriptTail(transcriptPath, TAIL_BYTES);
  const shown = (type: string): string | undefined => {
    const last = lastEntry(tail, type, 'user', 'gemini');
    return last.type === type && isSince(last, since) ? textOf(last.content) : undefined;
  };
  const [, detail] = /^\[API Error: (.*)\]/s.exec(shown('error') ?? '') ?? [];
  if (detail) return { kind: 'failed', detail };
  return shown('info') === 'Request cancelled.' ? { kind: 'interrupted' } : undefined;
}
