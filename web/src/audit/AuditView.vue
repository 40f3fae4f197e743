<script setup lang="ts">
import { ArrowDownWideNarrow, Download, ScrollText, SearchX } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import ExportDialog from '../export/ExportDialog.vue';
import { actorOf } from '../format/names.ts';
import PeriodPicker from '../period/PeriodPicker.vue';
import { usePeriod } from '../period/use-period.ts';
import { useKeys } from '../shell/keys.ts';
import { useQueryParam } from '../shell/query-param.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseMenu from '../ui/BaseMenu.vue';
import EmptyState from '../ui/EmptyState.vue';
import MenuItem from '../ui/MenuItem.vue';
import PageHeader from '../ui/PageHeader.vue';
import PageToolbar from '../ui/PageToolbar.vue';
import RecordList from '../ui/RecordList.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import { describeEntry } from './describe-entry.ts';

const ORDERS = { newest: 'Newest first', oldest: 'Oldest first' };

const [route, router] = [useRoute(), useRouter()];
const { typed, period } = usePeriod();
const order = useQueryParam('order', ['newest', 'oldest']);
const query = computed(() => ({ ...period.value, order: order.value }));

const pages = usePages(['audit', query], async (cursor) => {
  const { body } = await api.call('GET /api/v1/audit', { query: { ...query.value, cursor } });
  return { body: { ...body, items: body.items.map((entry) => ({ ...entry, ...describeEntry(entry) })) } };
});
const isExporting = ref(false);
const isPickingPeriod = ref(false);
useKeys({ p: () => (isPickingPeriod.value = true) });
</script>

<template>
  <PageHeader title="Audit log">
    <BaseButton :icon="Download" @click="isExporting = true">Export</BaseButton>
  </PageHeader>
  <PageToolbar>
    <PeriodPicker
      v-model:open="isPickingPeriod"
      :model-value="typed"
      @update:model-value="router.push({ query: { ...route.query, ...$event } })"
    />
    <BaseMenu align="start">
      <template #trigger><BaseButton :icon="ArrowDownWideNarrow">{{ ORDERS[order] }}</BaseButton></template>
      <MenuItem
        v-for="(label, each) in ORDERS"
        :key="each"
        :checked="order === each"
        @select="order = each"
        >{{ label }}</MenuItem
      >
    </BaseMenu>
  </PageToolbar>
  <ExportDialog v-if="isExporting" :period @close="isExporting = false" />
  <RecordList label="Audit log" :pages :key-of="(entry) => entry.id">
    <template #default="{ item }">
      <p>
        <bdi>{{ actorOf(item.by) }}</bdi><span class="action-label">{{ ` ${item.verb} ` }}</span
        ><bdi>{{ item.target }}</bdi>
      </p>
    </template>
    <template #detail="{ item }">{{ item.details.join(' · ') }}</template>
    <template #end="{ item }"><TimeAgo class="muted" :time="item.at" /></template>
    <template #empty>
      <EmptyState
        v-if="period.since || period.until"
        :icon="SearchX"
        title="Nothing was changed in this period"
      >
        Choose a longer one to look further.
      </EmptyState>
      <EmptyState v-else :icon="ScrollText" title="Nothing has been changed">
        Changes to tokens, roles, grants, deadlines, rules, destinations and escalations are recorded here.
      </EmptyState>
    </template>
  </RecordList>
</template>

<style scoped>
.action-label {
  color: var(--text-soft);
  font-weight: 400;
}
</style>
