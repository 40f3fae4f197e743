import { until, useMediaQuery, useTimeoutFn } from '@vueuse/core';
import { computed, onScopeDispose, type Ref, shallowRef } from 'vue';
import { type RouteLocationRaw, useRouter } from 'vue-router';
import { ignoreSecondPress } from '../shell/second-press.ts';
import { hereWith, parameter, previousEntryOfThisList } from './address.ts';

/** Whether the pane fits beside the list. If so, it always shows the card under the cursor. */
export const isSplit = useMediaQuery('(min-width: 1040px)');

const BACK_TIMEOUT_MS = 5000;

export interface Cursor {
  id: Readonly<Ref<string | undefined>>;
  /** -1 if it is on no row. */
  index: Readonly<Ref<number>>;
  /** What the pane shows. */
  openId: Readonly<Ref<string | undefined>>;
  moveTo(id: string | undefined): void;
  moveBy(rows: number): void;
  open(id: string): void;
  close(): void;
}

/** The row that keys act on, kept in step with the URL's parameter `opens`. */
export function useCursor<Row extends { id: string }>(
  rows: Readonly<Ref<Row[]>>,
  opens: 'card' | 'run',
  holds: (row: Row, id: string) => boolean,
): Cursor {
  const router = useRouter();
  const inUrl = (): string | undefined => parameter(router.currentRoute.value.query, opens);

  const id = shallowRef(inUrl());
  const isOpen = shallowRef(Boolean(id.value));
  const openId = computed(() => (isSplit.value || isOpen.value ? id.value : undefined));
  const index = computed(() => {
    const wanted = id.value;
    return wanted ? rows.value.findIndex((row) => holds(row, wanted)) : -1;
  });
  let closedAt: string | undefined;
  let isWriting = false;
  /** Where the browser is going back to. A navigation that starts meanwhile would race with it, so it waits. */
  let backTo: string | undefined;
  let postponed: RouteLocationRaw | undefined;

  /** Closing a card takes back the steps in history that opened it, so that they do not pile up. */
  async function goBackToList(): Promise<void> {
    while (!openId.value && inUrl() && !postponed && (backTo = previousEntryOfThisList(opens))) {
      const from = router.currentRoute.value;
      router.back();
      await until(router.currentRoute).changed({ timeout: BACK_TIMEOUT_MS });
      if (router.currentRoute.value === from) break;
    }
    backTo = undefined;
  }

  async function writeUrl(): Promise<void> {
    if (backTo) return;
    isWriting = true;
    await goBackToList();
    if (!postponed) await router.replace(hereWith({ [opens]: openId.value }));
    isWriting = false;
    if (postponed) void router.push(postponed);
    postponed = undefined;
  }
  // The URL follows a moment later, since browsers limit how often it may change and a held key is faster.
  const urlUpdate = useTimeoutFn(writeUrl, 150, { immediate: false });
  onScopeDispose(
    router.beforeEach(({ fullPath }) => {
      // A delayed write of the URL would cancel a navigation that is still loading its page.
      urlUpdate.stop();
      if (!backTo || fullPath === backTo) return true;
      postponed = fullPath;
      return false;
    }),
  );

  // The cursor ignores URL changes that it made itself, since it may have moved on in the meantime.
  onScopeDispose(
    router.afterEach((_to, _from, failure) => {
      if (failure || isWriting) return;
      closedAt = id.value ?? closedAt;
      id.value = inUrl();
      isOpen.value = Boolean(id.value);
    }),
  );

  function moveTo(next: string | undefined): void {
    id.value = next;
    isOpen.value &&= Boolean(next);
    urlUpdate.start();
  }

  function moveBy(step: number): void {
    const resumed = Math.max(
      0,
      rows.value.findIndex((row) => row.id === closedAt),
    );
    const wanted = index.value >= 0 ? index.value + step : Number.isFinite(step) ? resumed : step;
    const row = rows.value[Math.max(0, Math.min(rows.value.length - 1, wanted))];
    if (row) moveTo(row.id);
  }

  function open(next: string): void {
    if (openId.value) return moveTo(next);
    // A step in history, so that a phone's back gesture returns to the list.
    id.value = next;
    isOpen.value = true;
    void router[inUrl() ? 'replace' : 'push'](hereWith({ [opens]: next }));
    // The pane covers the row, so a second tap could follow a link in it.
    if (!isSplit.value) ignoreSecondPress();
  }

  function close(): void {
    closedAt = id.value;
    moveTo(undefined);
  }

  return { id, index, openId, moveTo, moveBy, open, close };
}
