<script setup lang="ts">
import { Bot, Search, SearchX } from '@lucide/vue';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/vue-query';
import { computed, useTemplateRef } from 'vue';
import { api } from '../api/client.ts';
import { pluralize } from '../format/numbers.ts';
import { may } from '../session/session.ts';
import { useKeys } from '../shell/keys.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import EmptyState from '../ui/EmptyState.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import PageToolbar from '../ui/PageToolbar.vue';
import AgentTable from './AgentTable.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import FleetMenu from './FleetMenu.vue';
import { REFRESH_MS } from './queries.ts';
import { useQueryParam, useTypedText } from '../shell/query-param.ts';
import StaleNotice from './StaleNotice.vue';
import type { Change } from './token-change.ts';

defineEmits<{ change: [Change] }>();
const [q, fleet, order] = [
  useQueryParam('q'),
  useQueryParam('fleet'),
  useQueryParam('order', ['name', 'recent'] as const),
];

const searchText = useTypedText(q);
const search = useTemplateRef('search');
useKeys({ '/': () => search.value?.focus() });

const query = computed(() => ({
  q: q.value.trim() || undefined,
  fleet: fleet.value || undefined,
  order: order.value,
}));
const { data, error, refetch, fetchNextPage, hasNextPage, isFetching, isPlaceholderData } = useInfiniteQuery({
  queryKey: ['fleet', 'agents', query],
  queryFn: async ({ pageParam: cursor, signal }) =>
    (await api.call('GET /api/v1/agent-summaries', { query: { ...query.value, limit: 200, cursor }, signal }))
      .body,
  initialPageParam: undefined as string | undefined,
  getNextPageParam: ({ next_cursor }) => next_cursor,
  placeholderData: keepPreviousData,
  // A refresh reads every loaded page again, so a long list is refreshed less often.
  refetchInterval: ({ state }) => REFRESH_MS * (state.data?.pages.length ?? 1),
});
const agents = computed(() => data.value?.pages.flatMap(({ items }) => items) ?? []);
// During an upgrade, a replica of the release before may answer without the fleets.
const fleets = computed(() => data.value?.pages.flatMap(({ fleets = [] }) => fleets) ?? []);
const canLoadMore = computed(
  () => hasNextPage.value && !isFetching.value && !isPlaceholderData.value && !error.value,
);
</script>

<template>
  <PageToolbar>
    <BaseInput
      ref="search"
      v-model="searchText"
      class="search"
      label="Search agents"
      placeholder="Search agents"
      type="search"
      maxlength="200"
      hide-label
      :icon="Search"
    />
    <FleetMenu v-model="fleet" />
    <ChoiceGroup v-model="order" label="Order" :choices="{ name: 'By fleet', recent: 'Last seen' }" />
    <p class="total muted numeric" role="status">
      {{ data?.pages[0] && pluralize(data.pages[0].total, 'agent') }}
    </p>
  </PageToolbar>
  <StaleNotice v-if="data && error" :error @retry="refetch" />
  <AgentTable
    v-if="agents.length > 0"
    :key="JSON.stringify(query)"
    :agents
    :fleets
    :by-fleet="order === 'name'"
    :can-load-more
    @more="fetchNextPage"
    @change="$emit('change', $event)"
  />
  <EmptyState v-else-if="data && (query.q || query.fleet)" :icon="SearchX" title="No agent matches">
    A search looks at names, slugs and fleets.
    <template #actions><BaseButton to="/agents">Show all agents</BaseButton></template>
  </EmptyState>
  <EmptyState v-else-if="data" :icon="Bot" title="No agents yet" tone="accent">
    Each agent gets a token of its own, so that the feed can say who is speaking.
    <template v-if="may('fleet_admin')" #actions
      ><BaseButton variant="primary" to="/connect">Connect an agent</BaseButton></template
    >
  </EmptyState>
  <ErrorState v-else-if="error" :error @retry="refetch" />
  <LoadingState v-else />
</template>

<style scoped>
.search {
  flex: 0 1 280px;
}
.total {
  margin-left: auto;
  font-size: var(--text-sm);
}
@media (max-width: 600px) {
  .search {
    flex-basis: 100%;
  }
}
</style>
