import type { Run } from '@agent-center/contracts';
import { nextTick, type Ref, shallowRef, watch } from 'vue';
import type { Cursor } from '../inbox/cursor.ts';
import { safeLink } from '../inbox/links.ts';
import { unlessReading } from '../inbox/use-moves.ts';
import { useKeys } from '../shell/keys.ts';
import type { RunList } from './run-list.ts';
import { terminalLinkOf } from './wording.ts';

interface Subjects {
  list: Readonly<Ref<RunList>>;
  cursor: Cursor;
  current: Readonly<Ref<Run | undefined>>;
  focusList: () => void;
  close: () => void;
}

/** The keys of Now. It returns whether `End` is still loading the rest of the list. */
export function useRunKeys({ list, cursor, current, focusList, close }: Subjects): Readonly<Ref<boolean>> {
  const isSeekingEnd = shallowRef(false);
  watch(cursor.id, () => (isSeekingEnd.value = false), { flush: 'sync' });

  function move(rows: number): void {
    isSeekingEnd.value = false;
    cursor.moveBy(rows);
    focusList();
  }

  async function moveToEnd(): Promise<void> {
    if (list.value.isComplete.value) return move(Infinity);
    if (isSeekingEnd.value) return;
    const sought = list.value;
    isSeekingEnd.value = true;
    await sought.loadToEnd(async () => {
      if (isSeekingEnd.value && sought === list.value) move(Infinity);
      await nextTick();
    });
    isSeekingEnd.value = false;
  }

  function followLink(): void {
    const terminal = current.value && terminalLinkOf(current.value);
    const url = terminal?.url ?? safeLink(current.value?.link);
    if (url) window.open(url, terminal?.target ?? '_blank', 'noopener,noreferrer');
  }

  useKeys({
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: unlessReading(() => move(1)),
    ArrowUp: unlessReading(() => move(-1)),
    Home: unlessReading(() => move(-Infinity)),
    End: unlessReading(moveToEnd),
    Enter: () => current.value && cursor.open(current.value.id),
    Escape: () => (isSeekingEnd.value ? void (isSeekingEnd.value = false) : close()),
    o: followLink,
  });
  return isSeekingEnd;
}
