<script setup lang="ts">
import type { Filter, Period } from '@agent-center/contracts';
import { reactive } from 'vue';
import { describePeriod } from '../period/wording.ts';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import FormDialog from '../ui/FormDialog.vue';
import { exportAddress, type ExportChoices, formatFor, FORMATS } from './address.ts';

/** Without a filter of cards, it exports the audit log. */
const { filter = undefined, period } = defineProps<{ filter?: Filter; period: Period }>();
defineEmits<{ close: [] }>();

const LAST_DAY = '9998-12-31';

const periodName = describePeriod(period, new Date());
const description = [
  filter && 'The file gets every card of this list that matches its search and filters.',
  periodName
    ? `Its period is that of the page: ${periodName}.`
    : `Leave the days empty for ${filter ? 'all time' : 'the whole log'}.`,
]
  .filter(Boolean)
  .join(' ');

const choices = reactive<ExportChoices>({
  format: formatFor(navigator.language),
  from: '',
  to: '',
  history: true,
  everyState: false,
});

/** The browser streams a link to disk and shows its progress, where a fetch would hold it all in memory. */
function download(): Promise<void> {
  Object.assign(document.createElement('a'), {
    href: exportAddress(choices, filter, period),
    download: '',
  }).click();
  return Promise.resolve();
}
</script>

<template>
  <FormDialog
    :title="filter ? 'Export cards' : 'Export the audit log'"
    :description
    verb="Export"
    stale="export"
    :save="download"
    @close="$emit('close')"
  >
    <div v-if="!periodName" class="days">
      <BaseInput v-model="choices.from" label="From" type="date" :max="choices.to || LAST_DAY" />
      <BaseInput v-model="choices.to" label="To" type="date" :min="choices.from" :max="LAST_DAY" />
    </div>
    <BaseSelect v-model="choices.format" label="Format" :choices="FORMATS" />
    <label v-if="filter" class="check">
      <input v-model="choices.history" type="checkbox" /> Add each card's occurrences, notes and timeline
    </label>
    <label v-if="filter && filter.state !== 'all'" class="check">
      <input v-model="choices.everyState" type="checkbox" /> Include open, snoozed and archived cards alike
    </label>
  </FormDialog>
</template>

<style scoped>
.days {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
  gap: 12px;
}
</style>
