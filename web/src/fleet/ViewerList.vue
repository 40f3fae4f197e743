<script setup lang="ts">
import { Eye } from '@lucide/vue';
import { useQuery } from '@tanstack/vue-query';
import { api } from '../api/client.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import EmptyState from '../ui/EmptyState.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import type { Change } from './token-change.ts';
import TokenMenu from './TokenMenu.vue';

defineEmits<{ change: [Change] }>();
const {
  data: viewers,
  error,
  refetch,
} = useQuery({
  queryKey: ['fleet', 'viewers'],
  queryFn: async () => (await api.call('GET /api/v1/viewers')).body,
});
</script>

<template>
  <ul v-if="viewers?.length" aria-label="Viewers">
    <li v-for="viewer in viewers" :key="viewer.id">
      <div class="who">
        <p class="label">
          <bdi class="truncate">{{ viewer.label }}</bdi><BaseBadge v-if="viewer.revoked_at" tone="danger"
            >Revoked</BaseBadge
          >
        </p>
        <p class="fleets muted">Reads {{ viewer.fleets?.join(', ') ?? 'all fleets' }}</p>
      </div>
      <p class="muted">Added <TimeAgo :time="viewer.created_at" /></p>
      <TokenMenu :holder="viewer" @change="$emit('change', $event)" />
    </li>
  </ul>
  <EmptyState v-else-if="viewers" :icon="Eye" title="No viewers yet">
    A viewer's token lets an app or a script read and triage the fleets that you choose, without the admin's
    password.
  </EmptyState>
  <ErrorState v-else-if="error" :error @retry="refetch" />
  <LoadingState v-else />
</template>

<style scoped>
ul {
  flex: 1;
  margin: 0;
  padding: 0;
  overflow-y: auto;
}
li {
  display: flex;
  align-items: center;
  gap: 12px;
  padding: 8px 10px 8px 16px;
  border-bottom: 1px solid var(--border);
}
.who {
  flex: 1;
  min-width: 0;
}
.label {
  display: flex;
  align-items: center;
  gap: 8px;
  font-weight: 500;
}
.fleets {
  overflow-wrap: anywhere;
  font-size: var(--text-sm);
}
</style>
