import type { TriageAction } from '@agent-center/contracts';
import { MAX_UNDOABLE } from '@agent-center/contracts/bulk-limits';
import { computed, getCurrentScope, type Ref, shallowRef } from 'vue';
import type { Keys } from '../../shell/keys.ts';
import type { FoldedList } from '../blockers/use-folded-list.ts';
import { type Cursor, isSplit } from '../cursor.ts';
import { countCards, holds, isRead, type Row } from '../list/rows.ts';
import type { Selection } from '../selection.ts';
import { ACTIONS, actionsFor, TRIAGE_KEYS } from './actions.ts';
import { partlyLoaded, type Request } from './requests.ts';
import { markOpened, triage } from './triage.ts';

export interface TriageControl {
  /** The selection, or else the row under the cursor. */
  targets: Readonly<Ref<Row[]>>;
  /** A snooze that waits for the person to choose its end. */
  snoozing: Ref<Request | undefined>;
  /** An action that waits to be confirmed, since it may change too many cards to undo. */
  confirming: Ref<Request | undefined>;
  /** Starts an action on the targets, or on the one row given. */
  start(action: TriageAction | undefined, row?: Row): void;
  proceed(request: Request, isConfirmed?: boolean): void;
  markRead(opened: Row): void;
  /** Each starts the action that has that key and suits the targets. */
  keys: Keys;
}

interface Context extends FoldedList {
  current: Readonly<Ref<Row | undefined>>;
  /** How many cards the view has, before any filter. */
  total: Readonly<Ref<number | undefined>>;
  cursor: Cursor;
  selection: Selection;
}

export function useTriage({
  list,
  summaries,
  rows,
  current,
  total,
  cursor,
  selection,
}: Context): TriageControl {
  const scope = getCurrentScope();
  const snoozing = shallowRef<Request>();
  const confirming = shallowRef<Request>();
  const targets = computed(() => {
    if (!selection.isEmpty.value) return selection.rows.value;
    return current.value ? [current.value] : [];
  });
  const source = (): Pick<Request, 'list' | 'summaries'> => ({
    list: list.value,
    summaries: summaries.value,
  });

  function run(request: Request): void {
    const [before, from, id] = [rows.value, cursor.index.value, cursor.id.value];
    const isShown = (wanted: string | undefined): boolean =>
      wanted !== undefined && rows.value.some((row) => holds(row, wanted));
    void triage(request, () => scope?.active && isSplit.value && isShown(id) && cursor.moveTo(id));
    const isPicked = ({ id: acted }: Row): boolean =>
      selection.has(acted) || selection.rows.value.some((row) => holds(row, acted));
    if (request.matching || request.rows.some(isPicked)) selection.clear();
    if (from < 0 || isShown(id)) return;

    // The cursor's row has gone, so it moves to the nearest row below, or else above.
    const left = new Set(rows.value.map((row) => row.id));
    const nearest = [...before.slice(from), ...before.slice(0, from).reverse()].find((row) =>
      left.has(row.id),
    );
    cursor.moveTo(nearest?.id);
  }

  function proceed(request: Request, isConfirmed = false): void {
    snoozing.value = confirming.value = undefined;
    const size = request.matching ? (total.value ?? Infinity) : countCards(partlyLoaded(request));
    if (request.action === 'snooze' && !request.until) snoozing.value = request;
    else if (!isConfirmed && size > MAX_UNDOABLE) confirming.value = request;
    else run(request);
  }

  function start(action: TriageAction | undefined, row?: Row): void {
    if (!action) return;
    proceed(
      row
        ? { ...source(), action, rows: [row] }
        : { ...source(), action, rows: targets.value, matching: selection.matching.value },
    );
  }

  function markRead(opened: Row): void {
    if (!isRead(opened)) void markOpened({ ...source(), rows: [opened] });
  }

  const keys = Object.fromEntries(
    Object.keys(TRIAGE_KEYS).map((key) => [
      key.toLowerCase(),
      () => start(actionsFor(targets.value).find((action) => ACTIONS[action].key === key)),
    ]),
  );
  return { targets, snoozing, confirming, start, proceed, markRead, keys };
}
