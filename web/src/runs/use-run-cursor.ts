import type { Run } from '@agent-center/contracts';
import { computed, type Ref, shallowRef, watch } from 'vue';
import { type Cursor, useCursor } from '../inbox/cursor.ts';
import { findGap } from './anchor.ts';

export interface RunCursor extends Cursor {
  hasPrevious: Readonly<Ref<boolean>>;
  hasNext: Readonly<Ref<boolean>>;
}

/** A run can leave the list from under the cursor. The next move then starts from where it was. */
export function useRunCursor(runs: Readonly<Ref<Run[]>>): RunCursor {
  const cursor = useCursor(runs, 'run', (run, id) => run.id === id);
  /** The index of the row that followed the run that has left. */
  const gap = shallowRef<number>();

  watch(cursor.id, () => (gap.value = undefined), { flush: 'sync' });
  watch(runs, (after, before) => {
    const was = gap.value ?? before.findIndex(({ id }) => id === cursor.id.value);
    gap.value = cursor.index.value < 0 && was >= 0 ? findGap(before, after, was) : undefined;
  });

  function moveBy(rows: number): void {
    if (gap.value === undefined) return cursor.moveBy(rows);
    const wanted = gap.value + (rows > 0 ? rows - 1 : rows);
    const run = runs.value[Math.max(0, Math.min(runs.value.length - 1, wanted))];
    if (run) cursor.moveTo(run.id);
  }

  return {
    ...cursor,
    moveBy,
    hasPrevious: computed(() => (gap.value ?? cursor.index.value) > 0),
    hasNext: computed(() => (gap.value ?? cursor.index.value + 1) < runs.value.length),
  };
}
