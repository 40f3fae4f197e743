import type { Run, RunStep } from '@agent-center/contracts';
import { useQuery } from '@tanstack/vue-query';
import { refThrottled } from '@vueuse/core';
import { computed, reactive, type Ref, shallowRef } from 'vue';
import { api, hasStatus } from '../api/client.ts';
import type { Pages } from '../api/pages.ts';
import { fetchTimeline, type Timeline } from './timeline.ts';
import { useRefresh } from './use-refresh.ts';

export interface OpenRun {
  run: Readonly<Ref<Run | undefined>>;
  /** Oldest first. A long run starts with its latest steps, and `loadMore` adds earlier ones. */
  steps: Pages<RunStep>;
}

/** The run in the pane. Its row, if it has one, is shown until the server has answered. */
export function useOpenRun(id: Readonly<Ref<string | undefined>>, row: () => Run | undefined): OpenRun {
  // A held key passes over runs faster than their steps are worth fetching.
  const settledId = refThrottled(id as Ref<string | undefined>, 120);
  const isLoadingMore = shallowRef(false);
  const query = useQuery({
    queryKey: ['runs', 'run', settledId],
    queryFn({ client, queryKey }): Promise<Timeline> {
      const params = { id: String(queryKey[2]) };
      return fetchTimeline(
        async (page) =>
          (await api.call('GET /api/v1/runs/:id', { params, query: { ...page, order: 'newest' } })).body,
        client.getQueryData<Timeline>(queryKey)?.steps ?? [],
        isLoadingMore.value,
      );
    },
    enabled: () => Boolean(settledId.value),
    staleTime: 0,
    gcTime: 0,
  });
  const timeline = computed(() => (settledId.value === id.value ? query.data.value : undefined));
  const error = computed(() => (settledId.value === id.value ? query.error.value : undefined));
  const isGone = computed(() => hasStatus(error.value, 404));

  useRefresh(async () => {
    // A fetch that is under way may have read the run before the change, or may be adding earlier steps.
    if (query.isFetching.value) await query.refetch({ cancelRefetch: false });
    if (settledId.value && !isGone.value) await query.refetch({ cancelRefetch: false });
  });

  async function loadMore(): Promise<void> {
    isLoadingMore.value = true;
    await query.refetch();
    isLoadingMore.value = false;
  }

  return {
    run: computed(() => (isGone.value ? undefined : (timeline.value?.run ?? row()))),
    steps: reactive({
      items: computed(() => timeline.value?.steps),
      error,
      hasMore: computed(() => timeline.value?.hasEarlier ?? false),
      isLoadingMore,
      loadMore: () => void loadMore(),
      retry: () => void query.refetch(),
    }),
  };
}
