import type { Run, RunStep } from '@agent-center/contracts';
import { useInfiniteQuery } from '@tanstack/vue-query';
import { computed, reactive, type Ref } from 'vue';
import { api, hasStatus } from '../api/client.ts';
import type { Pages } from '../api/pages.ts';
import { useRefresh } from './use-refresh.ts';

const STEPS_PER_PAGE = 100;

export interface OpenRun {
  run: Readonly<Ref<Run | undefined>>;
  /** Oldest first. A long run starts with its latest steps, and `loadMore` adds earlier ones. */
  steps: Pages<RunStep>;
}

/** The run in the pane. Its row, if it has one, is shown until the server has answered. */
export function useOpenRun(id: Readonly<Ref<string | undefined>>, row: () => Run | undefined): OpenRun {
  const query = useInfiniteQuery({
    queryKey: ['runs', 'run', id],
    async queryFn({ pageParam: cursor }) {
      const input = {
        params: { id: id.value ?? '' },
        query: { order: 'newest', limit: STEPS_PER_PAGE, cursor },
      } as const;
      return (await api.call('GET /api/v1/runs/:id', input)).body;
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next_cursor }) => next_cursor,
    enabled: () => Boolean(id.value),
    staleTime: 0,
    gcTime: 0,
  });
  const isGone = computed(() => hasStatus(query.error.value, 404));

  useRefresh(async () => {
    // A fetch that is under way may have read the run before the change, or may be adding earlier steps.
    if (query.isFetching.value) await query.refetch({ cancelRefetch: false });
    if (id.value && !isGone.value) await query.refetch({ cancelRefetch: false });
  });

  return {
    run: computed(() => (isGone.value ? undefined : (query.data.value?.pages[0] ?? row()))),
    steps: reactive({
      items: computed(() => query.data.value?.pages.flatMap(({ steps }) => steps).reverse()),
      error: query.error,
      hasMore: query.hasNextPage,
      isLoadingMore: query.isFetchingNextPage,
      loadMore: () => void query.fetchNextPage(),
      retry: () => void query.refetch(),
    }),
  };
}
