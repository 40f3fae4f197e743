<script setup lang="ts">
import { ArrowLeft, ChevronDown, ChevronUp, X } from '@lucide/vue';
import { onMounted, useTemplateRef } from 'vue';
import BaseButton from '../../ui/BaseButton.vue';
import { isSplit } from '../cursor.ts';

defineProps<{ noun: 'Card' | 'Run'; hasPrevious: boolean; hasNext: boolean }>();
defineEmits<{ move: [rows: number]; close: [] }>();

const pane = useTemplateRef('pane');
// On a narrow screen the pane covers the list, so focus moves to it.
onMounted(() => isSplit.value || pane.value?.focus());
</script>

<template>
  <section ref="pane" class="pane" :aria-label="noun" tabindex="-1">
    <div class="toolbar">
      <BaseButton v-if="!isSplit" variant="ghost" :icon="ArrowLeft" label="Back" @click="$emit('close')" />
      <slot name="toolbar" />
      <span class="gap" />
      <BaseButton
        variant="ghost"
        :icon="ChevronUp"
        :label="`Previous ${noun.toLowerCase()}`"
        :disabled="!hasPrevious"
        @click="$emit('move', -1)"
      />
      <BaseButton
        variant="ghost"
        :icon="ChevronDown"
        :label="`Next ${noun.toLowerCase()}`"
        :disabled="!hasNext"
        @click="$emit('move', 1)"
      />
      <BaseButton v-if="isSplit" variant="ghost" :icon="X" label="Close" @click="$emit('close')" />
    </div>
    <slot />
  </section>
</template>

<style scoped>
.pane {
  display: flex;
  flex-direction: column;
  outline: none;
  background: var(--surface);
}

.toolbar {
  display: flex;
  flex: none;
  align-items: center;
  gap: 2px;
  height: var(--header-height);
  padding: 0 10px;
  border-bottom: 1px solid var(--border);
}

.gap {
  flex: 1;
}

.pane > :deep(article) {
  padding: 24px max(clamp(16px, 5%, 32px), 50% - 360px) 96px;
  overflow: hidden auto;
  outline-offset: -2px;
}
</style>
