import type { Card } from '@agent-center/contracts';
import { MAX_CAUSES } from '@agent-center/contracts/blockers';
import { computed, getCurrentScope, type Ref } from 'vue';
import { api, errorMessage, hasStatus } from '../../api/client.ts';
import { pluralize } from '../../format/numbers.ts';
import { signOutOn401 } from '../../session/session.ts';
import { ignoreSecondPress } from '../../shell/second-press.ts';
import { toast } from '../../ui/toasts.ts';
import { type Cursor, isSplit } from '../cursor.ts';
import { publish } from '../list/changes.ts';
import { foldsBlockers, isNarrowed } from '../list/query.ts';
import { blockerIdOf, type BlockerRow, cardsOf, countCards, isBlockerRow, type Row } from '../list/rows.ts';
import { isWaiting } from '../rows/status.ts';
import type { Selection } from '../selection.ts';
import { inOrder } from '../triage/in-order.ts';
import { canUndo, forget, remember, tell, undoFailed, type UndoStep } from '../triage/undo-steps.ts';
import { type FoldedList, LARGE_BLOCKER } from './use-folded-list.ts';

/** The ways in which a person changes which asks are one blocker. */
export interface Regrouping {
  canMerge: Readonly<Ref<boolean>>;
  /** Merges the selected rows. */
  merge(): void;
  split(row: BlockerRow): void;
  detach(card: Card): void;
  attach(card: Card): void;
}

interface Change<Result> {
  verb: string;
  done: string;
  subject: string;
  send(): Promise<Result>;
  undo?(result: Result): Promise<unknown>;
}

/** Makes a change, says so, and offers to undo it. `z` works while the change is still on its way. */
async function regroup<Result>({ verb, done, subject, send, undo }: Change<Result>): Promise<void> {
  ignoreSecondPress();
  const sent = inOrder(send);
  const step: UndoStep = async () => {
    const [outcome] = await Promise.allSettled([sent]);
    if (outcome.status === 'rejected' || !undo) return;
    await inOrder(() => undo(outcome.value)).then(
      () => tell({ message: 'Undone', detail: subject }),
      (error: unknown) => {
        // A blocker that has since been split or has ended cannot be split again, so the step is not kept.
        if (!hasStatus(error, 404) && !hasStatus(error, 409)) return undoFailed(step, errorMessage(error));
        toast({ tone: 'warning', message: 'Could not undo', detail: 'Those asks have changed since.' });
      },
    );
  };
  const action = undo && remember(step);
  try {
    await sent;
    if (!action || canUndo(step)) tell({ message: done, detail: subject, action });
  } catch (error) {
    forget(step);
    signOutOn401(error);
    toast({ tone: 'danger', message: `Could not ${verb}`, detail: errorMessage(error) });
  }
}

async function move(id: string, action: 'detach' | 'attach'): Promise<void> {
  const { body } = await api.call(`POST /api/v1/notifications/:id/${action}`, { params: { id } });
  publish([body], [id]);
}

export function useRegrouping(
  { list, summaries }: FoldedList,
  cursor: Cursor,
  selection: Selection,
): Regrouping {
  const scope = getCurrentScope();
  const picked = computed(() =>
    selection.rows.value.filter((row) => (isBlockerRow(row) ? row.cards > 0 : isWaiting(row))),
  );
  const canMerge = computed(() => foldsBlockers(list.value.query) && picked.value.length > 1);

  /** The stream brings a few changed cards. Many would wait behind "Show changes", so they are fetched. */
  async function showChanged(count: number): Promise<void> {
    if (scope?.active && count > LARGE_BLOCKER) await list.value.reload();
  }

  async function sendSplit(cause: string, formerId: string | undefined): Promise<void> {
    const { body } = await api.call('POST /api/v1/blockers/:id/split', { params: { id: cause } });
    if (scope?.active && cursor.id.value === blockerIdOf(cause)) cursor.moveTo(formerId);
    await showChanged(body.changed);
  }

  /** A merge takes in the whole of each blocker, which is more than a filtered row shows. */
  const isPart = (row: Row): boolean => (summaries.value.get(row.cause)?.cards ?? 0) > cardsOf([row]).length;

  function whyNotMerge(rows: readonly Row[]): string | undefined {
    if (selection.matching.value || rows.length > MAX_CAUSES)
      return `Select the rows to merge, ${MAX_CAUSES} at most, rather than all that match.`;
    if (isNarrowed(list.value.query) && rows.some(isPart))
      return 'The filter hides some asks of a selected blocker. Clear it to merge the whole blocker.';
    return undefined;
  }

  function merge(): void {
    if (!canMerge.value) return;
    const rows = picked.value;
    const refusal = whyNotMerge(rows);
    if (refusal) return void toast({ tone: 'warning', message: 'Not merged', detail: refusal });

    const from = cursor.id.value;
    const body = {
      ids: rows.map((row) => (isBlockerRow(row) ? row.cause : row.id)),
      fleet: summaries.value.fleet,
    };
    void regroup({
      verb: 'merge',
      done: 'Merged',
      subject: pluralize(countCards(rows), 'ask'),
      async send() {
        const { cause, cards } = (await api.call('POST /api/v1/blockers/merge', { body })).body;
        await summaries.value.load([cause]);
        if (scope?.active && isSplit.value && cursor.id.value === from) cursor.moveTo(blockerIdOf(cause));
        await showChanged(cards);
        return cause;
      },
      undo: (cause) => sendSplit(cause, from),
    });
    selection.clear();
  }

  return {
    canMerge,
    merge,
    split: ({ cause, title }) =>
      void regroup({ verb: 'split', done: 'Split', subject: title, send: () => sendSplit(cause, undefined) }),
    detach: ({ id, title }) =>
      void regroup({
        verb: 'detach',
        done: 'Detached',
        subject: title,
        send: () => move(id, 'detach'),
        undo: () => move(id, 'attach'),
      }),
    attach: ({ id, title }) =>
      void regroup({
        verb: 'put it back',
        done: 'Put back',
        subject: title,
        send: () => move(id, 'attach'),
        undo: () => move(id, 'detach'),
      }),
  };
}
