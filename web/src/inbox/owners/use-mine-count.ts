import type { Card, Facets } from '@agent-center/contracts';
import { useQuery } from '@tanstack/vue-query';
import { createSharedComposable, useDocumentVisibility, useThrottleFn } from '@vueuse/core';
import { type Ref, shallowRef, watch } from 'vue';
import { api } from '../../api/client.ts';
import { counts, onFeedUpdate, streamStarted } from '../../live/feed.ts';
import { may, ownName } from '../../session/session.ts';

const REFRESH_MS = 1000;

/** How many rows Mine has. The stream does not carry it, so it is fetched after a change that may bear on it. */
export const useMineCount = createSharedComposable((): Readonly<Ref<number | undefined>> => {
  const { data, isFetching, refetch } = useQuery({
    queryKey: ['inbox', 'mine'],
    enabled: () => may('responder'),
    staleTime: 0,
    async queryFn() {
      await streamStarted();
      const facets = (await api.call('GET /api/v1/notifications/facets')).body as Facets;
      // An older replica, during an upgrade, does not count them.
      return facets.mine ?? 0;
    },
  });

  // One fetch runs at a time, and none in a hidden tab.
  const isOutdated = shallowRef(false);
  const visibility = useDocumentVisibility();
  const outdate = useThrottleFn(() => (isOutdated.value = may('responder')), REFRESH_MS, true);
  watch([isOutdated, isFetching, visibility], () => {
    if (!isOutdated.value || isFetching.value || visibility.value !== 'visible') return;
    isOutdated.value = false;
    void refetch();
  });

  // A changed card does not say who had it before, so any ask may be one that the person has just lost.
  const hasAny = (): boolean => data.value !== 0 || isFetching.value;
  const mayCount = (card: Card): boolean =>
    card.owner === ownName.value || (card.category === 'attention' && hasAny());
  onFeedUpdate(({ cards, reset }) => {
    if (reset || cards.some(mayCount)) void outdate();
  });
  watch(
    () => counts.value?.attention,
    (_, before) => before !== undefined && hasAny() && outdate(),
  );
  return data;
});
