import { markSeen } from '@agent-center/client/core';
import {
  createSharedComposable,
  type MaybeComputedElementRef,
  useDocumentVisibility,
  useElementVisibility,
  useEventListener,
  useWindowFocus,
} from '@vueuse/core';
import { computed, type ComputedRef, onScopeDispose, shallowRef, watch, watchEffect } from 'vue';
import { api } from '../api/client.ts';
import { router } from '../router.ts';
import { type Fired, SeenCards, type SeenServer } from './seen-cards.ts';
import { ownName } from './session.ts';

/** Rows that appear together share a request, and a flood of repeats makes only a few. */
const SYNC_MS = 300;
const RETRY_MS = 5000;
/** A shorter absence, such as to follow a card's link, is part of the same visit. */
const AWAY_MS = 60_000;

const server: SeenServer = {
  read: async (ids) => (await api.call('GET /api/v1/seen', { query: { ids: ids.join() } })).body.items,
  mark: (cards) => markSeen(api, cards, {}),
};

const visit = shallowRef(new SeenCards(server));
let syncing: Promise<void> = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

/** One at a time, so that a visit reads what the one before it saved. */
function sync(): void {
  clearTimeout(timer);
  timer = undefined;
  const [seen, name] = [visit.value, ownName.value];
  syncing = syncing
    .then(() => (name && name === ownName.value ? seen.sync() : undefined))
    .catch(() => syncSoon(RETRY_MS));
}

function syncSoon(ms = SYNC_MS): void {
  timer ??= setTimeout(sync, ms);
}

function startVisit(): void {
  sync();
  visit.value = new SeenCards(server);
}

watch(() => router.currentRoute.value.path, startVisit);
// What one person saw must not be saved for the next one at this browser.
watch(ownName, () => (visit.value = new SeenCards(server)), { flush: 'sync' });

/** A tab that is open behind another window, or on a screen that nobody sits at, is not being looked at. */
const useIsLooking = createSharedComposable(() => {
  const [visibility, hasFocus] = [useDocumentVisibility(), useWindowFocus()];
  const isLooking = computed(() => visibility.value === 'visible' && hasFocus.value);
  let leftAt = Infinity;
  watch(
    isLooking,
    (looking) => {
      if (!looking) sync();
      else if (Date.now() - leftAt > AWAY_MS) startVisit();
      leftAt = looking ? Infinity : Date.now();
    },
    { flush: 'sync' },
  );
  useEventListener('pagehide', sync);
  onScopeDispose(sync);
  return isLooking;
});

/**
 * Whether any of a row's cards has fired since this person last saw it, in any browser. While the row is on screen
 * its cards are saved as seen, and the mark stays until the person opens the row or leaves the list.
 */
export function useNewMark(
  row: MaybeComputedElementRef,
  cards: () => readonly Fired[],
): ComputedRef<boolean> {
  const [isOnScreen, isLooking] = [useElementVisibility(row), useIsLooking()];
  watchEffect(() => {
    if (isOnScreen.value && isLooking.value) visit.value.show(cards());
    else visit.value.want(cards());
    syncSoon();
  });
  return computed(() => cards().some((card) => visit.value.isNew(card)));
}

/** Call it when the person opens these cards. */
export function dismissNew(cards: readonly Fired[]): void {
  visit.value.dismiss(cards);
  syncSoon();
}

/** Marks every card as seen, including those that no list has shown. */
export async function markAllSeen(): Promise<void> {
  await markSeen(api, 'all', {});
  startVisit();
}
