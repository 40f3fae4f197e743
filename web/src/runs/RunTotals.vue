<script setup lang="ts">
import type { RunCounts } from '@agent-center/contracts';
import { refThrottled } from '@vueuse/core';
import { computed } from 'vue';
import { compact } from '../format/numbers.ts';
import type { RunFilter } from './filter.ts';
import { STATUSES } from './wording.ts';

const { counts, filter } = defineProps<{ counts: RunCounts; filter: RunFilter }>();

const totals = computed(() =>
  (['waiting', 'working', 'failed', 'lost'] as const)
    .filter((state) => counts[state] > 0)
    .map((state) => {
      const since = state === 'failed' || state === 'lost' ? '24h' : undefined;
      const to = { query: { state, since, agent: filter.agent, fleet: filter.fleet } };
      return { state, to, hint: since && 'In the last 24 hours' };
    }),
);
const announced = refThrottled(
  computed(() => counts.waiting),
  10_000,
);
</script>

<template>
  <p class="totals numeric">
    <RouterLink
      v-for="{ state, to, hint } in totals"
      :key="state"
      :to
      class="plain"
      :class="state"
      :title="hint"
      aria-current-value="false"
    >
      <component :is="STATUSES[state].icon" />{{ compact(counts[state]) }}
      <span class="word">{{ state }}</span>
    </RouterLink>
    <span class="visually-hidden" aria-live="polite" aria-atomic="true">Runs that wait: {{ announced }}</span>
  </p>
</template>

<style scoped>
.totals {
  container-type: inline-size;
  display: flex;
  flex: 1;
  gap: 12px;
  margin-left: 6px;
  color: var(--text-soft);
  font-size: var(--text-sm);
  white-space: nowrap;
}

a {
  display: flex;
  align-items: center;
  gap: 4px;
  min-height: 24px;
}

.lucide {
  width: 14px;
  height: 14px;
}

.waiting > .lucide {
  color: var(--accent-text);
}

.working > .lucide {
  color: var(--success);
}

.failed > .lucide {
  color: var(--danger);
}

.lost > .lucide {
  color: var(--warning);
}

/* Without room, the words are left to screen readers. */
@container (width < 23rem) {
  .word {
    font-size: 0;
  }
}
</style>
