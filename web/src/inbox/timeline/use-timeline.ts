import type { TimelineEntry } from '@agent-center/contracts';
import { useIsFetching } from '@tanstack/vue-query';
import { useTimeout } from '@vueuse/core';
import { computed, shallowRef, watch, type WatchSource } from 'vue';
import { type Pages, usePages } from '../../api/pages.ts';
import { onFeedUpdate } from '../../live/feed.ts';
import { fetchEntries, type Subject } from './requests.ts';

/** The least time between two fetches, for a card that fires all the time. */
const PAUSE_MS = 500;

/** A timeline, newest first. It is fetched again when `changes` do, and when the stream tells of other entries. */
export function useTimeline(
  subject: () => Subject,
  changes: WatchSource[],
  hasEnded: () => boolean,
): Pages<TimelineEntry> {
  const queryKey = computed(() => ['inbox', 'timeline', subject()]);
  const pages = usePages(queryKey, (cursor) => fetchEntries(subject(), cursor));

  const isOutdated = shallowRef(false);
  watch(changes, () => (isOutdated.value = true));
  onFeedUpdate(({ reset, timelines }) => {
    if (reset || timelines) isOutdated.value = true;
  });

  // One fetch runs at a time: in a storm, one that gave way to the next might never finish.
  const fetches = useIsFetching({ queryKey });
  const pause = useTimeout(PAUSE_MS, { controls: true, immediate: false });
  watch([isOutdated, fetches, pause.isPending, hasEnded], () => {
    if (!isOutdated.value || fetches.value > 0 || pause.isPending.value || hasEnded()) return;
    isOutdated.value = false;
    pause.start();
    pages.retry();
  });
  return pages;
}
