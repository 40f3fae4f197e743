<script setup lang="ts">
import { compact } from '../format/numbers.ts';

defineProps<{
  total: number | undefined;
  /** Shows a dot, and says what it stands for. */
  dot?: string;
  isAsks?: boolean;
}>();
</script>

<template>
  <span v-if="dot" class="dot" role="img" :aria-label="`(${dot})`" :title="dot" />
  <span v-if="total" class="count numeric" :class="{ asks: isAsks }">{{ compact(total) }}</span>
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
