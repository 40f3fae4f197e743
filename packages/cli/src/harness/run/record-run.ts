import type { Harness, HookEvent } from '../harnesses/harness.ts';
import type { FeedChanges } from '../hook/pending-post.ts';
import { yourTurnPost } from '../hook/posts.ts';
import type { Session } from '../hook/session.ts';
import { DEADLINE_MS, HEARTBEAT_MS, reportOf } from './report.ts';
import { runAfter, type RunSettings } from './session-run.ts';

type RunChanges = Omit<FeedChanges, 'card' | 'answered'>;

/** Updates the session's run, and returns its report if it has changed or a heartbeat is due. */
export function recordRun(
  harness: Harness,
  event: HookEvent,
  session: Session,
  settings: RunSettings,
): RunChanges {
  const now = Date.now();
  const { run: before, quietMs } = session;
  const run = runAfter(before, event, now, settings);
  if (!run) return {};

  const isWorking = run.state === 'working';
  if (run !== before) session.saveRun(run);
  else if (isWorking && quietMs >= HEARTBEAT_MS) session.touchRun();
  else return {};

  const { ask, turnStartedAt } = run;
  const isUnwatched = turnStartedAt !== before?.turnStartedAt || quietMs >= DEADLINE_MS;
  const canWatch = isWorking && !run.isOver && harness.silentEnd && event.transcript && !event.actor;
  return {
    yourTurn: ask && ask !== before?.ask ? { post: yourTurnPost(harness.id, event, run), ask } : undefined,
    report: reportOf(harness.id, event, run, now),
    isPrompt: event.kind === 'prompted',
    watchesTurn: canWatch && isUnwatched ? turnStartedAt : undefined,
  };
}
