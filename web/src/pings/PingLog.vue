<script setup lang="ts">
import type { Destination, Period } from '@agent-center/contracts';
import { localPeriodOf } from '@agent-center/contracts/period-bound';
import { Send } from '@lucide/vue';
import { computed, ref } from 'vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import { pluralize } from '../format/numbers.ts';
import PeriodPicker from '../period/PeriodPicker.vue';
import BaseBadge from '../ui/BaseBadge.vue';
import BaseDialog from '../ui/BaseDialog.vue';
import EmptyState from '../ui/EmptyState.vue';
import RecordList from '../ui/RecordList.vue';
import TimeAgo from '../ui/TimeAgo.vue';

const { destination } = defineProps<{ destination: Destination }>();
defineEmits<{ close: [] }>();

const STATUSES = {
  sent: { label: 'Sent', tone: 'success' },
  pending: { label: 'Trying', tone: 'warning' },
  failed: { label: 'Failed', tone: 'danger' },
} as const;

const params = { id: destination.id };
const chosen = ref<Period>({});
const period = computed(() => localPeriodOf(chosen.value));
const pages = usePages(
  ['destinations', params.id, period],
  (cursor) => api.call('GET /api/v1/destinations/:id/pings', { params, query: { ...period.value, cursor } }),
  2000,
);
</script>

<template>
  <BaseDialog
    open
    wide
    :title="`Sent to ${destination.name}`"
    description="The last seven days."
    @update:open="$emit('close')"
  >
    <PeriodPicker v-model="chosen" />
    <RecordList label="Pings" :pages :key-of="(ping) => ping.id">
      <template #default="{ item }"><bdi>{{ item.title }}</bdi></template>
      <template #detail="{ item }">
        <TimeAgo :time="item.created_at" /> · {{ pluralize(item.attempts, 'attempt') }}
        {{ item.detail && `· ${item.detail}` }}
      </template>
      <template #end="{ item }">
        <BaseBadge :tone="STATUSES[item.status].tone">{{ STATUSES[item.status].label }}</BaseBadge>
      </template>
      <template #empty
        ><EmptyState
          :icon="Send"
          :title="period.since || period.until ? 'Nothing in this period' : 'Nothing yet'"
      /></template>
    </RecordList>
  </BaseDialog>
</template>
