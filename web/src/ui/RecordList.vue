<script setup lang="ts" generic="Item">
import type { Pages } from '../api/pages.ts';
import BaseButton from './BaseButton.vue';
import ErrorState from './ErrorState.vue';
import LoadingState from './LoadingState.vue';

defineProps<{ label: string; pages: Pages<Item>; keyOf: (item: Item) => string }>();
defineSlots<{
  default(props: { item: Item }): unknown;
  detail(props: { item: Item }): unknown;
  end?(props: { item: Item }): unknown;
  empty(): unknown;
}>();
</script>

<template>
  <div v-if="pages.items?.length" class="records" role="group" :aria-label="label" tabindex="0">
    <ul>
      <li v-for="item in pages.items" :key="keyOf(item)">
        <div class="words">
          <div class="main"><slot :item /></div>
          <p class="detail muted"><slot name="detail" :item /></p>
        </div>
        <div v-if="$slots.end" class="end"><slot name="end" :item /></div>
      </li>
    </ul>
    <BaseButton v-if="pages.hasMore" class="more" :busy="pages.isLoadingMore" @click="pages.loadMore">
      Show more
    </BaseButton>
  </div>
  <slot v-else-if="pages.items" name="empty" />
  <ErrorState v-else-if="pages.error" :error="pages.error" @retry="pages.retry" />
  <LoadingState v-else :rows="4" />
</template>

<style scoped>
.records {
  flex: 1;
  min-height: 0;
  overflow-y: auto;
  outline-offset: -2px;
}

ul {
  margin: 0;
  padding: 0;
}

li {
  display: flex;
  align-items: center;
  gap: 12px;
  padding: 9px 10px 9px 16px;
  border-bottom: 1px solid var(--border);
}

.words {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}

.main {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 2px 8px;
  font-weight: 500;
}

.detail {
  font-size: var(--text-sm);
}

.end {
  display: flex;
  flex: none;
  align-items: center;
  gap: 4px;
}

.more {
  margin: 12px 16px;
}
</style>
