<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, nextTick, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import { errorMessage } from '../../api/client.ts';
import BaseButton from '../../ui/BaseButton.vue';
import LoadingState from '../../ui/LoadingState.vue';
import type { Cursor } from '../cursor.ts';
import type { CardList } from '../list/card-list.ts';
import type { Row } from '../list/rows.ts';
import type { Selection } from '../selection.ts';
import type { View } from '../views.ts';
import CardRow from './CardRow.vue';
import { ROW_HEIGHT } from './row-height.ts';

const { list, rows, cursor, selection } = defineProps<{
  list: CardList;
  rows: Row[];
  view: View;
  cursor: Cursor;
  selection: Selection;
  isSeekingEnd: boolean;
}>();
defineEmits<{ open: [row: Row] }>();

/** The next page is asked for this many rows before it is needed. */
const LOOKAHEAD = 30;

const scroller = useTemplateRef('scroller');
const isScrolled = shallowRef(false);
const count = computed(() => rows.length);

const virtualizer = useVirtualizer(
  computed(() => ({
    count: count.value,
    getScrollElement: () => scroller.value,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  })),
);
const visible = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const card = rows[index];
    return card ? { card, index, start } : [];
  }),
);
const isCursorDrawn = computed(() => visible.value.some(({ index }) => index === cursor.index.value));

const isHeld = computed(
  () => count.value > 0 && (isScrolled.value || cursor.index.value >= 0 || !selection.isEmpty.value),
);
watch([() => list, isHeld], () => list.hold(isHeld.value), { immediate: true });

watchEffect(() => {
  const isNearEnd = (visible.value.at(-1)?.index ?? 0) + LOOKAHEAD >= count.value;
  if (isNearEnd && !list.isLoading.value && !list.error.value) void list.loadMore();
});

function toTop(): void {
  scroller.value?.scrollTo(0, 0);
  isScrolled.value = false;
}

function reveal(): void {
  if (cursor.index.value >= 0) virtualizer.value.scrollToIndex(cursor.index.value);
}

function catchUp(): void {
  selection.clear();
  list.catchUp();
  // Oldest first, what has arrived is at the end.
  if (list.query.order !== 'oldest') toTop();
  else if (list.isComplete.value) void nextTick(() => virtualizer.value.scrollToIndex(count.value - 1));
  focus();
}

watch(() => list, toTop);
watch(cursor.id, reveal, { flush: 'post' });

const focus = (): void => scroller.value?.focus({ preventScroll: true });
defineExpose({ focus, catchUp });
</script>

<template>
  <div class="rows" :class="{ none: count === 0 }">
    <div
      ref="scroller"
      class="scroller"
      role="grid"
      :tabindex="count ? 0 : -1"
      aria-multiselectable="true"
      :aria-label="view.title"
      :aria-busy="list.isLoading.value"
      :aria-rowcount="list.isComplete.value ? count : -1"
      :aria-activedescendant="isCursorDrawn ? `card-${rows[cursor.index.value]?.id}` : undefined"
      @scroll.passive="isScrolled = Boolean(scroller?.scrollTop)"
      @click="focus"
    >
      <div class="canvas" :style="{ height: `${count * ROW_HEIGHT}px` }">
        <CardRow
          v-for="{ card, index, start } in visible"
          :id="`card-${card.id}`"
          :key="card.id"
          class="placed"
          :style="{ height: `${ROW_HEIGHT}px`, translate: `0 ${start}px` }"
          :aria-rowindex="index + 1"
          :card
          :view
          :query="list.query"
          :is-current="index === cursor.index.value"
          :is-selected="selection.has(card)"
          :is-selecting="!selection.isEmpty.value"
          @open="$emit('open', $event)"
          @toggle="selection.toggle"
        />
      </div>
      <LoadingState
        v-if="count && !list.isComplete.value && list.isLoading.value"
        :rows="2"
        aria-hidden="true"
      />
    </div>
    <p v-if="count && list.error.value" class="failed" role="alert">
      <span>The rest did not load. {{ errorMessage(list.error.value) }}</span>
      <BaseButton @click="list.retry()">Try again</BaseButton>
    </p>
    <p v-else-if="count && isSeekingEnd" class="seeking muted" role="status">Going to the end of the list…</p>
  </div>
</template>

<style scoped src="./virtual-rows.css" />

<style scoped>
.rows {
  position: relative;
  display: flex;
  flex-direction: column;
  min-height: 0;
}

.rows:not(.none) {
  flex: 1;
}

.placed {
  contain: strict;
}

.seeking {
  padding: 8px 16px;
  border-top: 1px solid var(--border);
}

.failed {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 12px;
  padding: 8px 10px 8px 16px;
  background: var(--danger-soft);
  color: var(--danger);
}
</style>
