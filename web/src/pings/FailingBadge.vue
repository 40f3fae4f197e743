<script setup lang="ts">
import type { Ping } from '@agent-center/contracts';
import { TriangleAlert } from '@lucide/vue';
import BaseBadge from '../ui/BaseBadge.vue';

defineProps<{ ping: Ping | null }>();
</script>

<template>
  <BaseBadge v-if="ping && ping.status !== 'sent'" tone="danger" :icon="TriangleAlert">Failing</BaseBadge>
</template>
