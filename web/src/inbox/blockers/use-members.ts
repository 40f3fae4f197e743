import type { Card, Page } from '@agent-center/contracts';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/vue-query';
import { computed, type Ref, shallowRef, watch } from 'vue';
import { api, hasStatus } from '../../api/client.ts';
import { type BlockerRow, cardsOf } from '../list/rows.ts';

const PAGE = 50;

export interface Members {
  cards: Readonly<Ref<Card[]>>;
  hasMore: Readonly<Ref<boolean>>;
  isLoading: Readonly<Ref<boolean>>;
  error: Readonly<Ref<unknown>>;
  showMore(): void;
  retry(): void;
}

export async function fetchMembers(cause: string, fleet?: string, cursor?: string): Promise<Page<Card>> {
  const input = { params: { id: cause }, query: { fleet, cursor, limit: PAGE } };
  return (await api.call('GET /api/v1/blockers/:id/notifications', input)).body;
}

const byLongestWait = (a: Card, b: Card): number =>
  (a.waiting_since ?? '').localeCompare(b.waiting_since ?? '') || Number(a.id) - Number(b.id);

/** A blocker's cards, a page at a time. They come from the list if it has them all, and else from the server. */
export function useMembers(row: () => BlockerRow, fleet: () => string | undefined): Members {
  const limit = shallowRef(PAGE);
  const query = useInfiniteQuery({
    queryKey: computed(() => ['inbox', 'members', row().cause, fleet()]),
    enabled: () => row().hasUnloaded,
    queryFn: ({ pageParam }) => fetchMembers(row().cause, fleet(), pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next_cursor }) => next_cursor,
    placeholderData: keepPreviousData,
    staleTime: 0,
    gcTime: 0,
  });
  const fetched = computed(() => query.data.value?.pages.flatMap(({ items }) => items));

  // One fetch runs at a time: in a storm, one that gave way to the next might never finish.
  const isOutdated = shallowRef(false);
  watch([() => row().version, () => row().cards], () => (isOutdated.value = true));
  watch([isOutdated, limit, query.isFetching], () => {
    if (!row().hasUnloaded || query.isFetching.value) return;
    const isShort = (fetched.value?.length ?? 0) < limit.value;
    if (isShort && query.hasNextPage.value && !query.error.value) return void query.fetchNextPage();
    if (isOutdated.value) void query.refetch();
    isOutdated.value = false;
  });

  // The list's cards stand in only if they fill the page as the server's will, or nearly so.
  const loaded = computed(() => cardsOf([row()]).sort(byLongestWait));
  const all = computed(() => {
    if (!row().hasUnloaded) return loaded.value;
    return fetched.value ?? (row().cards <= PAGE ? loaded.value : []);
  });
  return {
    cards: computed(() => all.value.slice(0, limit.value)),
    hasMore: computed(() => all.value.length > 0 && row().cards > limit.value),
    isLoading: computed(() => query.isLoading.value || query.isFetchingNextPage.value),
    // A 404 means that the blocker has just ended, which its summary is about to say.
    error: computed(() =>
      row().hasUnloaded && !hasStatus(query.error.value, 404) ? query.error.value : null,
    ),
    showMore: () => (limit.value += PAGE),
    retry: () => void query.refetch(),
  };
}
