<script setup lang="ts">
import { computed } from 'vue';
import { compact } from '../format/numbers.ts';
import { useMineCount } from '../inbox/owners/use-mine-count.ts';
import { ACTIVITY, NEEDS_YOU, rowsIn, type View } from '../inbox/views.ts';
import { counts, stateCounts } from '../live/feed.ts';

const { view } = defineProps<{ view: View }>();

const mine = useMineCount();
const total = computed(() => rowsIn(view, counts.value, stateCounts.value, mine.value));
const unread = computed(() => view === ACTIVITY && counts.value?.activity_unread);
</script>

<template>
  <span v-if="unread" class="dot" role="img" :aria-label="`(${unread} unread)`" :title="`${unread} unread`" />
  <span v-if="total" class="count numeric" :class="{ asks: view === NEEDS_YOU }">{{ compact(total) }}</span>
</template>

<style scoped>
.count {
  color: var(--text-muted);
  font-size: var(--text-sm);
}

.asks {
  min-width: 20px;
  margin-right: -3px;
  padding: 0 6px;
  border-radius: 9px;
  background: var(--accent);
  color: var(--on-accent);
  font-weight: 600;
  text-align: center;
}

.dot {
  width: 6px;
  height: 6px;
  margin-right: -3px;
  border-radius: 50%;
  background: var(--accent);
}
</style>
