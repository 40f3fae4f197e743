<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ tone?: 'accent' | 'danger' | 'warning' | 'success'; icon?: Component }>();
</script>

<template>
  <span class="badge" :class="tone">
    <component :is="icon" v-if="icon" />
    <span class="truncate"><slot /></span>
  </span>
</template>

<style scoped>
.badge {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 3px;
  max-width: 100%;
  height: 18px;
  padding: 0 5px;
  border-radius: var(--radius-sm);
  background: var(--surface-active);
  color: var(--text-soft);
  font-size: var(--text-xs);
  font-variant-numeric: tabular-nums;
  font-weight: 550;
}

.lucide {
  width: 11px;
  height: 11px;
  stroke-width: 2.5;
}

.accent {
  background: var(--accent-soft);
  color: var(--accent-text);
}

.danger {
  background: var(--danger-soft);
  color: var(--danger);
}

.warning {
  background: var(--warning-soft);
  color: var(--warning);
}

.success {
  background: var(--success-soft);
  color: var(--success);
}
</style>
