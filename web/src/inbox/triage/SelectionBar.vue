<script setup lang="ts">
import type { TriageAction } from '@agent-center/contracts';
import { Merge, X } from '@lucide/vue';
import { computed } from 'vue';
import { exact } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { countCards, isBlockerRow, type Row } from '../list/rows.ts';
import TriageButtons from './TriageButtons.vue';

const { rows, total = undefined } = defineProps<{
  rows: readonly Row[];
  /** Every card that matches is selected. */
  isAll: boolean;
  /** How many match, where that is known. */
  total?: number;
  canMerge: boolean;
}>();
defineEmits<{ act: [action: TriageAction]; all: []; clear: []; merge: [] }>();

/** With a blocker among the rows, a bare number would be taken for a count of rows. */
const selected = computed(() => (rows.some(isBlockerRow) ? 'cards selected' : 'selected'));
</script>

<template>
  <div class="selection" role="group" aria-label="Selection">
    <BaseButton variant="ghost" :icon="X" label="Clear the selection" @click="$emit('clear')" />
    <p class="scope numeric truncate" role="status">
      <template v-if="!isAll">{{ exact(countCards(rows)) }} {{ selected }}</template>
      <template v-else-if="total">All {{ exact(total) }} {{ selected }}</template>
      <template v-else>All that match selected</template>
    </p>
    <button v-if="!isAll" type="button" class="all truncate" @click="$emit('all')">
      Select all {{ total ? exact(total) : 'that match' }}
    </button>
    <div class="actions">
      <BaseButton
        v-if="canMerge"
        variant="ghost"
        :icon="Merge"
        label="Merge into one blocker"
        title="Merge into one blocker (G)"
        aria-keyshortcuts="G"
        @click="$emit('merge')"
      />
      <TriageButtons :rows @act="$emit('act', $event)" />
    </div>
  </div>
</template>

<style scoped>
.selection {
  container-type: inline-size;
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 0 10px 0 16px;
  background: var(--accent-soft);
}

.scope {
  flex: 1 1 0;
  max-width: max-content;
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

/* The header has a button that does the same. */
@container (width < 440px) {
  .all {
    display: none;
  }
}

.actions {
  display: flex;
  margin-left: auto;
}
</style>
