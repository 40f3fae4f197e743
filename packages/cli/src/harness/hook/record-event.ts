import type { HarnessId } from '@agent-center/contracts/clients';
import type { Harness, HookEvent, Wait } from '../harnesses/harness.ts';
import { recordRun } from '../run/record-run.ts';
import type { RunSettings } from '../run/session-run.ts';
import type { FeedChanges, HookPost } from './pending-post.ts';
import { askPost, failurePost } from './posts.ts';
import type { Session } from './session.ts';

/** Updates what the session waits for, and returns the card that the event raises, if any. */
function recordWaits(harness: HarnessId, event: HookEvent, session: Session): HookPost | undefined {
  const ask = (wait: Wait): HookPost => ({ post: askPost(harness, event, wait), ask: session.openAsk() });
  switch (event.kind) {
    case 'pending':
      return void session.addWait(event.actor, event.wait);

    case 'overdue':
      return ask(session.oldestWait() ?? { for: 'permission' });

    case 'waiting':
      session.addWait(event.actor, event.wait);
      return ask(event.wait);

    case 'alive':
      return undefined;

    case 'working':
    case 'finished':
    case 'interrupted':
    case 'idle':
      return void session.endWait(event.actor);

    case 'failed':
      session.endWait(event.actor);
      return session.claim('failure') ? { post: failurePost(harness, event, event) } : undefined;

    case 'started':
      return void session.endAllWaits();

    case 'prompted':
    case 'ended':
      session.endAllWaits();
      if (event.kind === 'prompted' || !event.failure) return void session.dropClaims();
      return session.claim('failure', Infinity)
        ? { post: failurePost(harness, event, event.failure) }
        : undefined;
  }
}

/** Updates the session's files, and returns what to send to the server. Most tool calls need nothing sent. */
export function recordEvent(
  harness: Harness,
  event: HookEvent,
  session: Session,
  settings: RunSettings,
): FeedChanges | undefined {
  const unresolved = session.answered();
  const card = recordWaits(harness.id, event, session);
  const run = recordRun(harness, event, session, settings);

  // Earlier resolves that failed are tried again only with a report or at a session's start or end, which are rare.
  const retries = run.report ?? (event.kind === 'started' || event.kind === 'ended');
  const answered = session.answered().filter((ask) => retries || !unresolved.includes(ask));
  if (run.report || card || answered.length > 0) return { ...run, card, answered };
  return void session.removeIfEmpty();
}
