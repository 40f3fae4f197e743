<script setup lang="ts">
import { Merge, X } from '@lucide/vue';
import { computed } from 'vue';
import { exact } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { countCards, isBlockerRow, type Row } from '../list/rows.ts';
import OwnerMenu from '../owners/OwnerMenu.vue';
import type { OwnerOffer } from '../owners/ownership.ts';
import type { Selection } from '../selection.ts';
import type { Command, Offer } from './actions.ts';
import TriageButtons from './TriageButtons.vue';

const {
  selection,
  counted,
  total = undefined,
} = defineProps<{
  selection: Selection;
  /** How many cards match, where that is known. */
  total?: number;
  /** The loaded rows whose cards are among those. */
  counted: readonly Row[];
  offers: readonly Offer[];
  ownerOffers: readonly OwnerOffer[];
  canMerge: boolean;
}>();
defineEmits<{ act: [command: Command]; changeOwner: [offer: OwnerOffer]; merge: [] }>();

const unticked = computed(() => countCards(counted.filter((row) => !selection.has(row))));
const count = computed(() => {
  if (!selection.matching.value) return countCards(selection.rows.value);
  return total === undefined ? undefined : total - unticked.value;
});
const isAll = computed(() => (selection.matching.value ? unticked.value === 0 : count.value === total));

const scope = computed(() => {
  if (count.value === undefined)
    return isAll.value ? 'All that match selected' : `All but ${exact(unticked.value)} selected`;
  // With a blocker among the rows, a bare number would be taken for a count of rows.
  const unit = selection.rows.value.some(isBlockerRow) ? ' cards' : '';
  return `${isAll.value ? 'All ' : ''}${exact(count.value)}${unit} selected`;
});
</script>

<template>
  <div class="selection" role="group" aria-label="Selection">
    <BaseButton variant="ghost" :icon="X" label="Clear the selection" @click="selection.clear" />
    <p class="scope numeric truncate" role="status">{{ scope }}</p>
    <button v-if="!isAll" type="button" class="all truncate" @click="selection.addAll">
      Select all {{ total ? exact(total) : 'that match' }}
    </button>
    <div class="actions">
      <BaseButton
        v-if="canMerge && !selection.matching.value"
        variant="ghost"
        :icon="Merge"
        label="Merge into one blocker"
        title="Merge into one blocker (G)"
        aria-keyshortcuts="G"
        @click="$emit('merge')"
      />
      <OwnerMenu :offers="ownerOffers" @act="$emit('changeOwner', $event)" />
      <TriageButtons :offers @act="$emit('act', $event)" />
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
