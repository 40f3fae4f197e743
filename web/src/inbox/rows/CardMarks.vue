<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { BellOff, ChevronDown, ChevronsDown, ChevronsUp, ChevronUp, RotateCcw } from '@lucide/vue';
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
    title="It is back after being read, snoozed or muted"
  >
    Came back
  </BaseBadge>
  <BaseBadge v-if="card.rule?.action === 'mute'" :icon="BellOff" :title="card.rule.name">Muted</BaseBadge>
</template>
