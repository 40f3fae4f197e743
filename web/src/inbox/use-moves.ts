import { until } from '@vueuse/core';
import { onScopeDispose, type Ref, shallowRef, watch } from 'vue';
import type { Keys } from '../shell/keys.ts';
import type { FoldedList } from './blockers/use-folded-list.ts';
import type { Cursor } from './cursor.ts';
import type { CardList } from './list/card-list.ts';
import type { Selection } from './selection.ts';

/** `End` loads this many pages at most, which is 10,000 cards, since an archive can have millions. */
const MAX_PAGES_TO_END = 50;

export interface Moves {
  keys: Keys;
  /** `End` is loading the rest of the list, and the cursor will then go to its last row. */
  isSeekingEnd: Readonly<Ref<boolean>>;
}

/** Within the pane, these keys scroll it. */
export const unlessReading = (run: (event: KeyboardEvent) => unknown) => (event: KeyboardEvent) =>
  !(event.target as Element).closest('article') && run(event);

async function loadRest(list: CardList, isWanted: () => boolean): Promise<void> {
  for (let pages = 0; pages < MAX_PAGES_TO_END; pages++) {
    await until(list.isLoading).toBe(false);
    if (!isWanted() || list.isComplete.value || list.error.value) return;
    await list.loadMore();
  }
}

/** The keys that move the cursor. With Shift, they select the rows that it passes. */
export function useMoves(
  { list, rows }: FoldedList,
  cursor: Cursor,
  selection: Selection,
  focusList: () => void,
): Moves {
  const isSeekingEnd = shallowRef(false);
  const stopSeeking = (): void => void (isSeekingEnd.value = false);
  watch([list, cursor.id], stopSeeking, { flush: 'sync' });
  onScopeDispose(stopSeeking);

  function move(step: number, extendsSelection = false): void {
    const from = cursor.index.value;
    stopSeeking();
    cursor.moveBy(step);
    focusList();
    const ends = [from, cursor.index.value].filter((index) => index >= 0);
    if (extendsSelection) selection.add(rows.value.slice(Math.min(...ends), Math.max(...ends) + 1));
  }

  async function moveToEnd(extendsSelection: boolean): Promise<void> {
    if (isSeekingEnd.value) return;
    if (!list.value.isComplete.value) {
      const shown = list.value;
      const isWanted = (): boolean => isSeekingEnd.value && list.value === shown;
      isSeekingEnd.value = true;
      await loadRest(shown, isWanted);
      if (!isWanted()) return;
    }
    move(Infinity, extendsSelection);
  }

  const keys: Keys = {
    j: () => move(1),
    k: () => move(-1),
    J: () => move(1, true),
    K: () => move(-1, true),
    ArrowDown: unlessReading(({ shiftKey }) => move(1, shiftKey)),
    ArrowUp: unlessReading(({ shiftKey }) => move(-1, shiftKey)),
    Home: unlessReading(({ shiftKey }) => move(-Infinity, shiftKey)),
    End: unlessReading(({ shiftKey }) => moveToEnd(shiftKey)),
    // It goes on to its usual handler unless there is something to stop.
    Escape: () => isSeekingEnd.value && stopSeeking(),
  };
  return { keys, isSeekingEnd };
}
