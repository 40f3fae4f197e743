<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { BellOff, RotateCcw } from '@lucide/vue';
import BaseBadge from '../../ui/BaseBadge.vue';
import PriorityBadge from './PriorityBadge.vue';

defineProps<{ card: Card }>();
</script>

<template>
  <PriorityBadge :priority="card.priority" />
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
