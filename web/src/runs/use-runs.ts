import type { RunCounts } from '@agent-center/contracts';
import { localPeriodOf } from '@agent-center/contracts/period-bound';
import { useQuery } from '@tanstack/vue-query';
import { computed, onWatcherCleanup, type Ref, shallowRef, watch } from 'vue';
import { api, hasStatus } from '../api/client.ts';
import { runCounts } from '../live/feed.ts';
import { signOutOn401 } from '../session/session.ts';
import { queriesOf, type RunFilter } from './filter.ts';
import { RunList } from './run-list.ts';
import { useRefresh } from './use-refresh.ts';

const PAGE_SIZE = 200;

/** The live list of the runs that match. Each filter gets a new list. */
export function useRunList(filter: Readonly<Ref<RunFilter>>): Readonly<Ref<RunList>> {
  const list = shallowRef() as Ref<RunList>;
  watch(
    () => JSON.stringify(filter.value),
    () => {
      const replaced = new AbortController();
      onWatcherCleanup(() => replaced.abort());
      list.value = new RunList(queriesOf(filter.value), async (query) => {
        // The request is not given the signal, which would take the place of its time limit.
        replaced.signal.throwIfAborted();
        const input = { query: { ...query, ...localPeriodOf(query), limit: PAGE_SIZE } };
        return (await api.call('GET /api/v1/runs', input)).body;
      });
      void list.value.refresh();
    },
    { immediate: true },
  );
  watch(() => list.value.error.value, signOutOn401);
  // A filter that the server cannot read stays so, however the runs change.
  useRefresh(async () => hasStatus(list.value.error.value, 422) || list.value.refresh());
  return list;
}

/** The counts for the filter's agent and fleet. The stream has those for all of the reader's fleets. */
export function useRunCounts(filter: Readonly<Ref<RunFilter>>): Readonly<Ref<RunCounts | undefined>> {
  const query = computed(() => ({ agent: filter.value.agent, fleet: filter.value.fleet }));
  const enabled = computed(() => Boolean(query.value.agent ?? query.value.fleet));
  const { data, refetch } = useQuery({
    queryKey: ['runs', 'counts', query],
    queryFn: async () => (await api.call('GET /api/v1/runs/counts', { query: query.value })).body,
    staleTime: 0,
    enabled,
  });
  useRefresh(async () => enabled.value && refetch());
  return computed(() => (enabled.value ? data.value : runCounts.value));
}
