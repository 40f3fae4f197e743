<script setup lang="ts">
import type { Priority } from '@agent-center/contracts';
import { ChevronDown, ChevronsDown, ChevronsUp, ChevronUp } from '@lucide/vue';
import BaseBadge from '../../ui/BaseBadge.vue';

defineProps<{ priority: Priority }>();

const LOOKS = {
  urgent: { label: 'Urgent', icon: ChevronsUp, tone: 'danger' },
  high: { label: 'High', icon: ChevronUp, tone: 'warning' },
  low: { label: 'Low', icon: ChevronDown, tone: undefined },
  min: { label: 'Min', icon: ChevronsDown, tone: undefined },
} as const;
</script>

<template>
  <BaseBadge
    v-if="priority !== 'normal'"
    :icon="LOOKS[priority].icon"
    :tone="LOOKS[priority].tone"
    title="Priority"
  >
    {{ LOOKS[priority].label }}
  </BaseBadge>
</template>
