import { isOwnerAction } from '@agent-center/contracts/lifecycle';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { errorMessage, hasStatus } from '../../api/client.ts';
import { pluralize, exact } from '../../format/numbers.ts';
import { shortTime, SLOW_CLOCK } from '../../format/time.ts';
import { signOutOn401 } from '../../session/session.ts';
import { toast } from '../../ui/toasts.ts';
import { cardsOf, countCards } from '../list/rows.ts';
import { explainRefusal } from '../owners/refusal.ts';
import { LOOKS } from './actions.ts';
import { type Outcome, partlyLoaded, type Request, sendTriage, sendUndo } from './requests.ts';
import { canUndo, forget, remember, tell, undoFailed, type UndoStep } from './undo-steps.ts';

function subjectOf({ action, rows, matching }: Request): string {
  if (matching) return matching.except.length > 0 ? 'All that are selected' : 'All that match';
  // A filtered row counts only a part of its blocker, and the owner of all of it changes.
  if (isOwnerAction(action) && rows.length === 1 && rows[0]) return rows[0].title;
  const count = countCards(rows);
  return (count === 1 && cardsOf(rows)[0]?.title) || pluralize(count, 'card');
}

function whySkipped({ action }: Request, count: number): string {
  const which = count === 1 ? '1 card was left as it is' : `${exact(count)} cards were left as they are`;
  const why = LOOKS[action].whySkipped ?? 'there is news that you have not seen';
  return `${which}: ${why}.`;
}

function messageOf({ action, until, to }: Request): string {
  const { done } = LOOKS[action];
  if (to) return `${done} to ${shortNameOf(to)}`;
  return until ? `${done} until ${shortTime(until)}` : done;
}

function undoStepOf(request: Request, outcome: Promise<Outcome>, onUndo: () => void): UndoStep {
  return async function step() {
    const { undo: marks } = await outcome;
    if (!marks?.length) return;

    const undone = sendUndo(marks);
    const dismiss = tell({ message: 'Undone', detail: subjectOf(request) });
    onUndo();
    const { error, skipped } = await undone;
    if (error || skipped) dismiss();
    if (error) undoFailed(step, errorMessage(error));
    else if (skipped) {
      const detail = 'A card that has changed since, or has a newer card open in its group, stays as it is.';
      toast({ tone: 'warning', message: `Could not undo ${pluralize(skipped, 'card')}`, detail });
    }
  };
}

/** Opening a card reads it, which is not worth a message unless it fails. */
export async function markOpened(opened: Omit<Request, 'action'>): Promise<void> {
  const { error } = await sendTriage({ ...opened, action: 'read' });
  if (error) toast({ tone: 'danger', message: 'Could not mark read', detail: errorMessage(error) });
}

/** Takes an action, says so, and offers to undo it. */
export async function triage(request: Request, onUndo: () => void): Promise<void> {
  const { verb, done } = LOOKS[request.action];
  const outcome = sendTriage(request);
  const step = undoStepOf(request, outcome, onUndo);
  const offer = remember(step);
  const message = messageOf(request);
  const dismiss = tell({ message, detail: subjectOf(request), action: offer });

  const result = await outcome;
  const { changed, skipped, error, undo: marks } = result;
  if (!error && !skipped && !request.matching && partlyLoaded(request).length === 0) return;
  dismiss();
  const action = marks?.length && canUndo(step) ? offer : undefined;
  if (!action) forget(step);

  if (request.until && hasStatus(error, 400)) {
    toast({ tone: 'danger', message: 'Could not snooze', detail: SLOW_CLOCK });
  } else if (error) {
    signOutOn401(error);
    const retry = { label: 'Try again', run: () => triage(request, onUndo) };
    toast({
      tone: 'danger',
      message: `Could not ${verb.toLowerCase()}`,
      detail: `${subjectOf(request)}: ${errorMessage(error)}`,
      action: retry,
    });
  } else if (skipped && isOwnerAction(request.action)) {
    const { mayTakeOver, ...words } = explainRefusal(request, result, subjectOf(request));
    const takeOver = { label: 'Take over', run: () => triage({ ...request, takesOver: true }, onUndo) };
    toast({ tone: 'warning', ...words, action: action ?? (mayTakeOver ? takeOver : undefined) });
  } else if (skipped) {
    const summary = changed ? `${done}: ${pluralize(changed, 'card')}` : `Not ${done.toLowerCase()}`;
    toast({ tone: 'warning', message: summary, detail: whySkipped(request, skipped), action });
  } else if (action || !marks) {
    tell({ message, detail: pluralize(changed, 'card'), action });
  }
}
