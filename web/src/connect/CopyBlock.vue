<script setup lang="ts">
import { Check, Copy } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import BaseButton from '../ui/BaseButton.vue';
import { useCopy } from '../ui/use-copy.ts';

defineProps<{ text: string; label: string }>();
const block = useTemplateRef('block');
const { isCopied, copy } = useCopy(block);
</script>

<template>
  <div class="block" role="group" :aria-label="label">
    <pre ref="block" :tabindex="text.includes('\n') ? 0 : undefined">{{ text }}</pre>
    <BaseButton :icon="isCopied ? Check : Copy" :label="`Copy the ${label}`" @click="copy(text)" />
    <span class="visually-hidden" role="status">{{ isCopied ? 'Copied' : '' }}</span>
  </div>
</template>

<style scoped>
.block {
  position: relative;
  display: flex;
  align-items: start;
  gap: 8px;
  padding: 6px 6px 6px 12px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--surface-sunken);
}
pre {
  flex: 1;
  min-width: 0;
  max-height: 280px;
  padding-block: 6px;
  overflow-y: auto;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
