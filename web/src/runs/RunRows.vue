<script setup lang="ts">
import type { Run } from '@agent-center/contracts';
import { useVirtualizer } from '@tanstack/vue-virtual';
import { useElementSize } from '@vueuse/core';
import { computed, nextTick, useTemplateRef, watch } from 'vue';
import type { Cursor } from '../inbox/cursor.ts';
import { REM, ROW_HEIGHT } from '../inbox/rows/row-height.ts';
import LoadingState from '../ui/LoadingState.vue';
import { findAnchor } from './anchor.ts';
import type { RunList } from './run-list.ts';
import RunRow from './RunRow.vue';
import { hasPlace } from './wording.ts';

const { list, runs, cursor, hasSections } = defineProps<{
  list: RunList;
  runs: Run[];
  cursor: Cursor;
  hasSections: boolean;
}>();

const [PLACE_HEIGHT, HEADING_HEIGHT] = [Math.round(1.625 * REM), 2 * REM];

const scroller = useTemplateRef('scroller');
const { width } = useElementSize(scroller);
const isWide = computed(() => width.value >= 54 * REM);

function sectionOf(run: Run | undefined): string | undefined {
  if (!run || !hasSections) return undefined;
  return run.state === 'waiting' ? 'Waiting' : run.state === 'working' ? 'Working' : 'Ended in the last hour';
}

const rows = computed(() =>
  runs.map((run, index) => {
    const heading = sectionOf(run) === sectionOf(runs[index - 1]) ? undefined : sectionOf(run);
    const height = ROW_HEIGHT + (hasPlace(run) && !isWide.value ? PLACE_HEIGHT : 0);
    return { run, heading, height, size: height + (heading ? HEADING_HEIGHT : 0) };
  }),
);

const virtualizer = useVirtualizer(
  computed(() => {
    const all = rows.value;
    return {
      count: all.length,
      getScrollElement: () => scroller.value,
      // The virtualizer asks for the sizes again whenever this is another function.
      getItemKey: (index: number) => all[index]?.run.id ?? index,
      estimateSize: (index: number) => all[index]?.size ?? 0,
      overscan: 6,
    };
  }),
);
const drawn = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const row = rows.value[index];
    return row ? { ...row, index, start } : [];
  }),
);
const isCursorDrawn = computed(() => drawn.value.some(({ index }) => index === cursor.index.value));

watch([() => drawn.value[0]?.index ?? 0, () => drawn.value.at(-1)?.index ?? 0], (range) =>
  list.show(...range),
);

/** Where each row ends. */
function bottomsOf(all: typeof rows.value): number[] {
  let bottom = 0;
  return all.map(({ size }) => (bottom += size));
}

// Once the list is scrolled, changes above must not move the rows that are being read.
watch(rows, (after, before) => {
  const top = scroller.value?.scrollTop;
  if (!top) return;
  const [was, is] = [bottomsOf(before), bottomsOf(after)];
  const firstInSight = was.findIndex((bottom) => bottom > top);
  const anchor = findAnchor(
    before.map(({ run }) => run),
    runs,
    firstInSight,
  );
  const shift = anchor ? (is[anchor.to] ?? 0) - (was[anchor.from] ?? 0) : 0;
  if (shift !== 0) void nextTick(() => scroller.value?.scrollTo(0, top + shift));
});

watch(
  () => list,
  () => scroller.value?.scrollTo(0, 0),
);
// A link names its run before there are any rows.
const hasRows = computed(() => runs.length > 0);
watch(
  [cursor.id, isWide, hasRows],
  async () => {
    // The scroll is noticed only a frame later, by when a refresh could have dropped the cursor's row.
    if (cursor.index.value >= 0 && !isCursorDrawn.value)
      void list.show(cursor.index.value, cursor.index.value);
    await nextTick();
    if (cursor.index.value >= 0) virtualizer.value.scrollToIndex(cursor.index.value);
  },
  { flush: 'post' },
);

const focus = (): void => scroller.value?.focus({ preventScroll: true });
defineExpose({ focus });
</script>

<template>
  <div
    ref="scroller"
    class="scroller"
    :class="{ none: runs.length === 0 }"
    role="grid"
    aria-label="Runs"
    :tabindex="runs.length > 0 ? 0 : -1"
    :aria-busy="!list.runs.value && !list.error.value"
    :aria-rowcount="list.isComplete.value ? runs.length : -1"
    :aria-activedescendant="isCursorDrawn ? `run-${cursor.id.value}` : undefined"
    @click="focus"
  >
    <div class="canvas" :style="{ height: `${virtualizer.getTotalSize()}px` }">
      <div
        v-for="{ run, heading, height, index, start } in drawn"
        :key="run.id"
        class="placed"
        :style="{ translate: `0 ${start}px` }"
      >
        <!-- Each row says its own state, so a screen reader does not need this. -->
        <p v-if="heading" class="heading" aria-hidden="true">{{ heading }}</p>
        <RunRow
          :id="`run-${run.id}`"
          :style="{ height: `${height}px` }"
          :aria-rowindex="index + 1"
          :run
          :is-wide
          :is-current="index === cursor.index.value"
          @open="cursor.open"
        />
      </div>
    </div>
    <LoadingState
      v-if="runs.length > 0 && !list.isComplete.value && !list.error.value"
      :rows="2"
      aria-hidden="true"
    />
  </div>
</template>

<style scoped src="../inbox/rows/virtual-rows.css" />

<style scoped>
.placed {
  contain: content;
}

.heading {
  height: 2rem;
  padding: 0 16px;
  border-bottom: 1px solid var(--border);
  background: var(--surface-sunken);
  color: var(--text-soft);
  font-size: var(--text-sm);
  font-weight: 550;
  line-height: 2rem;
}
</style>
