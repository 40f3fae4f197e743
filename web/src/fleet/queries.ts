import type { Fleet } from '@agent-center/contracts';
import { useQuery } from '@tanstack/vue-query';
import { useRoute, useRouter } from 'vue-router';
import { computed, type ComputedRef, type WritableComputedRef } from 'vue';
import { api } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';

export const REFRESH_MS = 10_000;

export const refreshFleet = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['fleet'] });

/** The first 200, which is more than a menu can show. A search finds the agents of any other. */
export function useFleets(): ComputedRef<Fleet[]> {
  const { data } = useQuery({
    queryKey: ['fleet', 'fleets'],
    queryFn: async () => (await api.call('GET /api/v1/fleets', { query: { limit: 200 } })).body.items,
    refetchInterval: REFRESH_MS,
  });
  return computed(() => data.value ?? []);
}

/** A value that lives in the URL. Given `choices`, the first stands for a missing or unknown one. */
export function useParam<Value extends string = string>(
  name: string,
  choices?: readonly Value[],
): WritableComputedRef<Value> {
  const [route, router] = [useRoute(), useRouter()];
  const unset = choices?.[0] ?? ('' as Value);
  return computed({
    get() {
      const value = ([route.query[name]].flat()[0] ?? unset) as Value;
      return !choices || choices.includes(value) ? value : unset;
    },
    set: (value) =>
      void router.replace({ query: { ...route.query, [name]: value === unset ? undefined : value } }),
  });
}
