<script setup lang="ts">
import { Eye } from '@lucide/vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import EmptyState from '../ui/EmptyState.vue';
import RecordList from '../ui/RecordList.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import type { Change } from './token-change.ts';
import TokenMenu from './TokenMenu.vue';

defineEmits<{ change: [Change] }>();
const pages = usePages(['fleet', 'viewers'], async () => ({
  body: { items: (await api.call('GET /api/v1/viewers')).body },
}));
</script>

<template>
  <RecordList label="Viewers" :pages :key-of="(viewer) => viewer.id">
    <template #default="{ item }">
      <bdi>{{ item.label }}</bdi>
      <BaseBadge v-if="item.revoked_at" tone="danger">Revoked</BaseBadge>
    </template>
    <template #detail="{ item }">
      Reads {{ item.fleets?.join(', ') ?? 'all fleets' }} · Added <TimeAgo :time="item.created_at" />
    </template>
    <template #end="{ item }"><TokenMenu :holder="item" @change="$emit('change', $event)" /></template>
    <template #empty>
      <EmptyState :icon="Eye" title="No viewers yet">
        A viewer's token lets an app or a script read and triage the fleets that you choose, without the
        admin's password.
      </EmptyState>
    </template>
  </RecordList>
</template>
