<script setup lang="ts">
import { MessageSquareText, Siren } from '@lucide/vue';
import { compact, pluralize } from '../../format/numbers.ts';
import { now } from '../../format/time.ts';
import { isBlockerRow, type Row } from '../list/rows.ts';
import OwnerMark from '../owners/OwnerMark.vue';
import { describeStep, timeUntil } from '../owners/wording.ts';

defineProps<{ row: Row }>();
</script>

<template>
  <span
    v-if="row.notes"
    class="mark numeric"
    role="img"
    :aria-label="pluralize(row.notes, 'note')"
    :title="pluralize(row.notes, 'note')"
  >
    <MessageSquareText />{{ compact(row.notes) }}
  </span>
  <span
    v-if="row.escalation"
    class="mark escalation numeric"
    role="img"
    :aria-label="describeStep(row.escalation, now)"
    :title="describeStep(row.escalation, now)"
  >
    <Siren />{{ timeUntil(row.escalation, now) }}
  </span>
  <OwnerMark v-if="row.owner" :owner="row.owner" :is-partial="isBlockerRow(row) && row.unowned > 0" />
</template>

<style scoped>
.mark {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 2px;
}

.escalation {
  color: var(--warning);
  font-weight: 550;
}

.lucide {
  width: 13px;
  height: 13px;
  stroke-width: 2;
}
</style>
