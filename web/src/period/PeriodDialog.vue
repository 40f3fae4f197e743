<script setup lang="ts">
import type { CardPeriod, CardTime, Period } from '@agent-center/contracts';
import { boundOf } from '@agent-center/contracts/period-bound';
import { ref, useId } from 'vue';
import { fieldValue } from '../format/time.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseDialog from '../ui/BaseDialog.vue';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import { TIME_NAMES } from './wording.ts';

const { period, times = undefined } = defineProps<{ period: CardPeriod; times?: readonly CardTime[] }>();
const emit = defineEmits<{ pick: [period: CardPeriod]; close: [] }>();

const LAST_TIME = '9998-12-31T23:59';
const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll('_', ' ');
const choices: Record<string, string> = {
  '': 'Fired, or fired both before and after',
  ...Object.fromEntries(times?.map((each) => [each, TIME_NAMES[each]]) ?? []),
};

function shown(bound: keyof Period): string {
  const moment = boundOf(period[bound] ?? '', bound, new Date(), 'local');
  return moment ? fieldValue(new Date(moment)) : '';
}

const form = useId();
const [from, to, time] = [ref(shown('since')), ref(shown('until')), ref<string>(period.time ?? '')];
const error = ref<string>();

/** The address gets moments in UTC, so that its link means the same to someone in another time zone. */
function apply(): void {
  const [since, until] = [from.value, to.value].map((typed) =>
    typed ? new Date(typed).toISOString() : undefined,
  );
  error.value = since && until && since >= until ? 'Pick a time that is later than From.' : undefined;
  if (error.value) return;
  emit('pick', {
    since,
    until,
    time: since || until ? times?.find((each) => each === time.value) : undefined,
  });
  emit('close');
}
</script>

<template>
  <BaseDialog
    open
    title="Custom period"
    :description="`Times are in your time zone, ${zone}. Leave an end empty for no limit.`"
    @update:open="emit('close')"
  >
    <form :id="form" @submit.prevent="apply">
      <BaseInput v-model="from" label="From" type="datetime-local" :max="LAST_TIME" />
      <BaseInput v-model="to" label="To" type="datetime-local" :max="LAST_TIME" :error />
      <BaseSelect v-if="times" v-model="time" label="What the card did then" :choices />
    </form>
    <template #footer>
      <BaseButton @click="emit('close')">Cancel</BaseButton>
      <BaseButton variant="primary" type="submit" :form>Apply</BaseButton>
    </template>
  </BaseDialog>
</template>

<style scoped>
form {
  display: grid;
  gap: 14px;
}
</style>
