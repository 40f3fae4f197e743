<script setup lang="ts">
import type { Erasure } from '@agent-center/contracts';
import { useQuery } from '@tanstack/vue-query';
import { sdk } from '../api/sdk.ts';
import { actorOf } from '../format/names.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import ErrorState from '../ui/ErrorState.vue';
import PageHeader from '../ui/PageHeader.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import EraseForm from './EraseForm.vue';
import ErasureReport from './ErasureReport.vue';

const BADGES: Record<Erasure['status'], { label: string; tone: 'accent' | 'success' | 'danger' }> = {
  running: { label: 'Running', tone: 'accent' },
  finished: { label: 'Finished', tone: 'success' },
  interrupted: { label: 'Interrupted', tone: 'danger' },
  still_arriving: { label: 'Still arriving', tone: 'danger' },
};

const {
  data: erasures,
  error,
  refetch,
} = useQuery({
  queryKey: ['erasures'],
  queryFn: () => sdk.erasures(),
  staleTime: 0,
  refetchInterval: ({ state }) => (state.data?.some(({ status }) => status === 'running') ? 1000 : false),
});
</script>

<template>
  <PageHeader title="Erase" />
  <div class="page">
    <EraseForm />
    <section v-if="erasures?.length">
      <h2>Latest erasures</h2>
      <details v-for="erasure in erasures" :key="erasure.id">
        <summary>
          <BaseBadge :tone="BADGES[erasure.status].tone">{{ BADGES[erasure.status].label }}</BaseBadge>
          {{ ' ' }}<bdi>{{ actorOf(erasure.by) }}</bdi>, in
          {{ erasure.fleets?.join(', ') ?? 'every fleet' }} ·
          <TimeAgo class="muted" :time="erasure.started_at" />
        </summary>
        <ErasureReport :erasure />
      </details>
    </section>
    <ErrorState v-else-if="error" title="The latest erasures did not load" :error @retry="refetch()" />
  </div>
</template>

<style scoped>
.page {
  flex: 1;
  min-height: 0;
  padding: 20px max(16px, 50% - 360px) 48px;
  overflow-y: auto;
}

h2 {
  margin: 32px 0 8px;
  font-size: var(--text-md);
}

details {
  border-top: 1px solid var(--border);
}

details[open] {
  padding-bottom: 12px;
}

summary {
  padding: 9px 0;
  cursor: pointer;
}
</style>
