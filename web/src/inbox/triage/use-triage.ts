import { MAX_UNDOABLE } from '@agent-center/contracts/bulk-limits';
import { computed, getCurrentScope, type Ref, shallowRef } from 'vue';
import type { Keys } from '../../shell/keys.ts';
import { ignoreSecondPress } from '../../shell/second-press.ts';
import type { FoldedList } from '../blockers/use-folded-list.ts';
import { type Cursor, isSplit } from '../cursor.ts';
import { countCards, holds, isBlockerRow, isRead, type Row } from '../list/rows.ts';
import { mayActOn } from '../permissions.ts';
import type { Selection } from '../selection.ts';
import type { View } from '../views.ts';
import { type Command, type Offer, offersFor, onlyDone, TRIAGE_KEYS } from './actions.ts';
import { partlyLoaded, type Request } from './requests.ts';
import { markOpened, triage } from './triage.ts';
import { useTraits } from './use-traits.ts';

export interface TriageControl {
  /** The targets, which are the selection or else the row under the cursor, as they are now. */
  targetsNow: Readonly<Ref<Row[]>>;
  /** What can be done to the targets. */
  offers: Readonly<Ref<Offer[]>>;
  /** A snooze that waits for the person to choose its end. */
  snoozing: Ref<Request | undefined>;
  /** An action that waits to be confirmed, since it may change too many cards to undo. */
  confirming: Ref<Request | undefined>;
  /** Starts an action on the targets, or on the one row given. */
  start(command: Command | undefined, row?: Row): void;
  requestFor: (action: Request['action'], row?: Row) => Request;
  proceed: (request: Request, isConfirmed?: boolean) => void;
  markRead(opened: Row): void;
  /** Each starts the action that has that key and suits the targets. */
  keys: Keys;
}

interface Context extends FoldedList {
  current: Readonly<Ref<Row | undefined>>;
  /** How many cards the view has, before any filter. */
  total: Readonly<Ref<number | undefined>>;
  view: () => View;
  cursor: Cursor;
  selection: Selection;
}

export function useTriage({
  list,
  summaries,
  rows,
  current,
  total,
  view,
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
  // A selected row is sent as it was when it was picked, but what suits it depends on how it is now.
  const targetsNow = computed(() => {
    if (selection.isEmpty.value) return targets.value;
    const shown = new Map(rows.value.map((row) => [row.id, row]));
    return targets.value.map((row) => shown.get(row.id) ?? row);
  });
  const traits = useTraits(targetsNow, selection.matching);
  const offers = computed(() => {
    if (selection.isEmpty.value && !current.value) return [];
    const suitable = offersFor(traits.value, view(), list.value.query.filter);
    return selection.matching.value || targets.value.some(mayActOn) ? suitable : onlyDone(suitable);
  });
  const source = (): Pick<Request, 'list' | 'summaries'> => ({
    list: list.value,
    summaries: summaries.value,
  });

  const isShown = (id: string | undefined): boolean =>
    id !== undefined && rows.value.some((row) => holds(row, id));
  const isPicked = (acted: Row): boolean =>
    selection.has(acted) || selection.rows.value.some((row) => holds(row, acted.id));

  /** Changes some rows. If the cursor's row goes, the cursor moves to the nearest row below, or else above. */
  function actOn(acted: readonly Row[], change: () => void): void {
    const [before, from, id] = [rows.value, cursor.index.value, cursor.id.value];
    const isSelection = acted === selection.rows.value || acted.some(isPicked);
    change();
    if (isSelection) selection.clear();
    if (from >= 0 && !isShown(id)) {
      const left = new Set(rows.value.map((row) => row.id));
      const nearest = [...before.slice(from), ...before.slice(0, from).reverse()].find((row) =>
        left.has(row.id),
      );
      cursor.moveTo(nearest?.id);
    }
    if (isSelection || cursor.id.value !== id) ignoreSecondPress();
  }

  /** Takes those of their cards that have left the view out of the list, though it is held. */
  function putAway(acted: readonly Row[]): void {
    list.value.settle(acted.flatMap((row) => (isBlockerRow(row) ? row.members : row)).map(({ id }) => id));
  }

  function run(request: Request): void {
    const id = cursor.id.value;
    actOn(request.rows, () => {
      void triage(request, () => scope?.active && isSplit.value && isShown(id) && cursor.moveTo(id));
      if (request.action === 'archive' || request.action === 'snooze')
        putAway(request.rows.filter(isBlockerRow));
    });
  }

  function finish(acted: readonly Row[]): void {
    const isOnlyInPane = acted !== selection.rows.value && cursor.index.value < 0;
    actOn(acted, () => (isOnlyInPane ? cursor.close() : putAway(acted)));
  }

  function proceed(request: Request, isConfirmed = false): void {
    // A dialog is closing, and a second tap would land on whatever was under it.
    if (snoozing.value || confirming.value) ignoreSecondPress();
    snoozing.value = confirming.value = undefined;
    const size = request.matching ? (total.value ?? Infinity) : countCards(partlyLoaded(request));
    if (request.action === 'snooze' && !request.until) snoozing.value = request;
    else if (!isConfirmed && size > MAX_UNDOABLE) confirming.value = request;
    else run(request);
  }

  function requestFor(action: Request['action'], row?: Row): Request {
    return row
      ? { ...source(), action, rows: [row] }
      : { ...source(), action, rows: targets.value, matching: selection.matching.value };
  }

  function start(action: Command | undefined, row?: Row): void {
    if (!action) return;
    if (action === 'done') return finish(row ? [row] : targets.value);
    proceed(requestFor(action, row));
  }

  function markRead(opened: Row): void {
    if (!isRead(opened) && mayActOn(opened)) void markOpened({ ...source(), rows: [opened] });
  }

  const keys = Object.fromEntries(
    Object.keys(TRIAGE_KEYS).map((key) => [
      key.toLowerCase(),
      () => start(offers.value.find((offer) => offer.key === key)?.command),
    ]),
  );
  return { targetsNow, offers, snoozing, confirming, start, requestFor, proceed, markRead, keys };
}
