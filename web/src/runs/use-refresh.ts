import { useDocumentVisibility, useIntervalFn, useTimeoutFn } from '@vueuse/core';
import { shallowRef, watch } from 'vue';
import { onFeedUpdate } from '../live/feed.ts';

/** Runs also leave a period as time passes, of which the stream says nothing. */
const AT_LEAST_EVERY_MS = 30_000;

/**
 * Calls `refresh` when runs have changed, unless the tab is hidden. After each call it pauses for as long as that
 * took, so a slow search or a busy server is asked less often.
 */
export function useRefresh(refresh: () => Promise<unknown>): void {
  const isOutdated = shallowRef(false);
  onFeedUpdate(({ runsChanged, reset }) => (isOutdated.value ||= runsChanged || reset));
  useIntervalFn(() => (isOutdated.value = true), AT_LEAST_EVERY_MS);

  const visibility = useDocumentVisibility();
  const isBusy = shallowRef(false);
  let tookMs = 0;
  const pause = useTimeoutFn(
    () => (isBusy.value = false),
    () => tookMs,
    { immediate: false },
  );
  watch([isOutdated, isBusy, visibility], async () => {
    if (!isOutdated.value || isBusy.value || visibility.value === 'hidden') return;
    [isOutdated.value, isBusy.value] = [false, true];
    const started = performance.now();
    await refresh();
    tookMs = performance.now() - started;
    pause.start();
  });
}
