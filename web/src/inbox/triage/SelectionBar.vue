<script setup lang="ts">
import type { Card, TriageAction } from '@agent-center/contracts';
import { X } from '@lucide/vue';
import { exact } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import TriageButtons from './TriageButtons.vue';

defineProps<{
  cards: readonly Card[];
  /** Every card that matches is selected. */
  isAll: boolean;
  /** How many match, where that is known. */
  total?: number;
}>();
defineEmits<{ act: [action: TriageAction]; all: []; clear: [] }>();
</script>

<template>
  <div class="selection" role="group" aria-label="Selection">
    <BaseButton variant="ghost" :icon="X" label="Clear the selection" @click="$emit('clear')" />
    <p class="scope numeric truncate" role="status">
      <template v-if="!isAll">{{ exact(cards.length) }} selected</template>
      <template v-else-if="total">All {{ exact(total) }} selected</template>
      <template v-else>All that match selected</template>
    </p>
    <button v-if="!isAll" type="button" class="all truncate" @click="$emit('all')">
      Select all {{ total ? exact(total) : 'that match' }}
    </button>
    <div class="actions"><TriageButtons :cards @act="$emit('act', $event)" /></div>
  </div>
</template>

<style scoped>
.selection {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 0 10px 0 16px;
  background: var(--accent-soft);
}

.scope {
  flex: none;
  font-weight: 550;
}

.all {
  min-height: 24px;
  color: var(--accent-text);
  font-weight: 500;
}

.all:hover {
  text-decoration: underline;
}

.actions {
  display: flex;
  margin-left: auto;
}
</style>
