<script setup lang="ts">
import { Check } from '@lucide/vue';
import { compact, pluralize } from '../../format/numbers.ts';
import BaseBadge from '../../ui/BaseBadge.vue';
import type { BlockerRow } from '../list/rows.ts';
import PriorityBadge from '../rows/PriorityBadge.vue';
import { fleetsOf, REASONS } from './wording.ts';

defineProps<{ row: BlockerRow }>();
</script>

<template>
  <BaseBadge tone="accent">{{ pluralize(row.agents, 'agent') }}</BaseBadge>
  <span class="why truncate"><bdi>{{ fleetsOf(row) }}</bdi> · {{ REASONS[row.reason].short }}</span>
  <BaseBadge v-if="row.cards === 0">Cleared</BaseBadge>
  <template v-else>
    <PriorityBadge :priority="row.priority" />
    <BaseBadge v-if="row.resolved" tone="success" :icon="Check"
      >{{ compact(row.resolved) }} resolved</BaseBadge
    >
    <span v-if="row.outOf" class="size numeric truncate"
      >{{ compact(row.cards) }} of {{ compact(row.outOf) }} asks</span
    >
    <span v-else-if="row.cards > row.agents" class="size numeric truncate"
      >{{ compact(row.cards) }} asks</span
    >
  </template>
</template>

<style scoped>
/* It takes only the room that the figures leave. */
.why {
  flex: 1 1 0;
  max-width: max-content;
}

.size {
  margin-left: auto;
  color: var(--text-soft);
  font-weight: 550;
}
</style>
