<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { ChevronDown, ChevronsDown, ChevronsUp, ChevronUp, RotateCcw } from '@lucide/vue';
import BaseBadge from '../../ui/BaseBadge.vue';

defineProps<{ card: Card }>();

const PRIORITIES = {
  urgent: { label: 'Urgent', icon: ChevronsUp, tone: 'danger' },
  high: { label: 'High', icon: ChevronUp, tone: 'warning' },
  low: { label: 'Low', icon: ChevronDown, tone: undefined },
  min: { label: 'Min', icon: ChevronsDown, tone: undefined },
} as const;
</script>

<template>
  <BaseBadge
    v-if="card.priority !== 'normal'"
    :icon="PRIORITIES[card.priority].icon"
    :tone="PRIORITIES[card.priority].tone"
    title="Priority"
  >
    {{ PRIORITIES[card.priority].label }}
  </BaseBadge>
  <BaseBadge
    v-if="card.regressed_at"
    :icon="RotateCcw"
    tone="accent"
    title="It fired again after it was read or snoozed"
  >
    Came back
  </BaseBadge>
</template>
