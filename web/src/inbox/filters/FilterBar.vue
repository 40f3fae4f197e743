<script setup lang="ts">
import type { Order, Period } from '@agent-center/contracts';
import { ordersFor } from '@agent-center/contracts/feed-query';
import { ArrowDownWideNarrow, Download, ListFilter, Search } from '@lucide/vue';
import { useTimeoutFn } from '@vueuse/core';
import { PopoverContent, PopoverPortal, PopoverRoot, PopoverTrigger } from 'reka-ui';
import { nextTick, ref, useTemplateRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import PeriodPicker from '../../period/PeriodPicker.vue';
import { useKeys } from '../../shell/keys.ts';
import BaseButton from '../../ui/BaseButton.vue';
import BaseInput from '../../ui/BaseInput.vue';
import BaseMenu from '../../ui/BaseMenu.vue';
import KeyHint from '../../ui/KeyHint.vue';
import { lazy } from '../../ui/lazy.ts';
import MenuItem from '../../ui/MenuItem.vue';
import { filteredBy, type FilterName, hereWith, timesFor } from '../address.ts';
import type { Query } from '../list/query.ts';
import type { View } from '../views.ts';
import FilterOptions from './FilterOptions.vue';

const ExportDialog = lazy('Export', () => import('../../export/ExportDialog.vue'));

const { query, view } = defineProps<{
  query: Query;
  /** As the address holds it. */
  period: Period;
  view: View;
}>();
const emit = defineEmits<{
  /** A key asks for the bar, which has to be brought into sight. */
  needed: [];
  /** The person has finished here, and keys should go to the list again. */
  done: [];
}>();

const ORDERS: Record<Order, string> = {
  archived: 'Last archived first',
  waking: 'Next to wake first',
  priority: 'Highest priority first',
  recent: 'Most recent first',
  oldest: 'Oldest first',
};

const router = useRouter();
const field = useTemplateRef('field');
const text = ref(query.filter.q ?? '');
const isFiltering = ref(false);
const isPickingPeriod = ref(false);
const isExporting = ref(false);

function search(): void {
  typing.stop();
  const q = text.value.trim() || undefined;
  // A search is one step in history, however many keys it took.
  if (q !== query.filter.q) void router[query.filter.q ? 'replace' : 'push'](filteredBy({ q }));
}
const typing = useTimeoutFn(search, 150, { immediate: false });

watch([() => query.filter.q, () => view], ([q = '']) => {
  if (q !== text.value.trim()) text.value = q;
});

function finish(words = text.value): void {
  text.value = words;
  search();
  emit('done');
}

function pick(name: FilterName, value: string): void {
  isFiltering.value = false;
  void router.push(filteredBy({ [name]: value }));
}

function sort(order: Order): void {
  void router.replace(hereWith({ order: order === view.order ? undefined : order }));
}

function onceInSight(use: () => void): void {
  emit('needed');
  void nextTick(use);
}

useKeys({
  '/': () => onceInSight(() => field.value?.focus()),
  f: () => onceInSight(() => (isFiltering.value = true)),
  p: () => onceInSight(() => (isPickingPeriod.value = true)),
});
</script>

<template>
  <div class="filters" role="search">
    <BaseInput
      ref="field"
      v-model="text"
      class="search"
      type="search"
      label="Search"
      hide-label
      placeholder="Search"
      maxlength="200"
      autocomplete="off"
      :icon="Search"
      @update:model-value="typing.start()"
      @keydown.enter="$event.isComposing || finish()"
      @keydown.down.prevent="$event.isComposing || finish()"
      @keydown.esc="$event.isComposing || finish('')"
    >
      <template #end><KeyHint v-if="!text" aria-hidden="true">/</KeyHint></template>
    </BaseInput>
    <PopoverRoot v-model:open="isFiltering">
      <PopoverTrigger as-child>
        <BaseButton variant="ghost" :icon="ListFilter" aria-keyshortcuts="F">Filter</BaseButton>
      </PopoverTrigger>
      <PopoverPortal>
        <PopoverContent
          class="popup"
          align="end"
          :side-offset="4"
          :collision-padding="8"
          @close-auto-focus.prevent="emit('done')"
        >
          <FilterOptions class="menu" :filter="query.filter" :view @pick="pick" />
        </PopoverContent>
      </PopoverPortal>
    </PopoverRoot>
    <PeriodPicker
      v-model:open="isPickingPeriod"
      compact
      :model-value="{ ...period, time: query.filter.time }"
      :times="timesFor(query.filter)"
      @update:model-value="router.push(filteredBy($event))"
    />
    <BaseMenu>
      <template #trigger><BaseButton variant="ghost" :icon="ArrowDownWideNarrow" label="Order" /></template>
      <MenuItem
        v-for="order in ordersFor(query.filter)"
        :key="order"
        :checked="query.order === order"
        @select="sort(order)"
      >
        {{ ORDERS[order] }}
      </MenuItem>
    </BaseMenu>
    <BaseButton variant="ghost" :icon="Download" label="Export" @click="isExporting = true" />
    <ExportDialog
      v-if="isExporting"
      :filter="query.filter"
      :period="query.filter"
      @close="isExporting = false"
    />
  </div>
</template>

<style scoped>
.filters {
  display: flex;
  align-items: center;
  gap: 2px;
  padding: 0 10px 0 16px;
}

.search {
  flex: 1;
  max-width: 420px;
  margin-right: auto;
  padding-right: 6px;
}

.menu {
  width: 270px;
}
</style>
