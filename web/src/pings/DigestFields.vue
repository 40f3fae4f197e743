<script setup lang="ts">
import type { DigestSchedule } from '@agent-center/contracts';
import { nameOfDay, WEEKDAYS } from '@agent-center/contracts/digest-wording';
import { useId } from 'vue';
import BaseInput from '../ui/BaseInput.vue';

defineProps<{ errorIn: (field: string) => string | undefined }>();
const schedule = defineModel<DigestSchedule>({ required: true });

const [zones, zonesId] = [Intl.supportedValuesOf('timeZone'), useId()];
</script>

<template>
  <fieldset>
    <legend class="visually-hidden">Days of the digest</legend>
    <label v-for="day in WEEKDAYS" :key="day" class="check">
      <input v-model="schedule.days" type="checkbox" :value="day" :required="schedule.days.length === 0" />
      {{ nameOfDay(day) }}
    </label>
  </fieldset>
  <div class="columns">
    <BaseInput v-model="schedule.at" label="Time" type="time" required />
    <BaseInput
      v-model="schedule.time_zone"
      class="zone"
      label="Time zone"
      :list="zonesId"
      required
      autocomplete="off"
      :error="errorIn('time_zone')"
    />
  </div>
  <datalist :id="zonesId"><option v-for="zone in zones" :key="zone" :value="zone" /></datalist>
</template>

<style scoped>
fieldset {
  display: flex;
  flex-wrap: wrap;
  gap: 6px 14px;
  margin: 0;
  padding: 0;
  border: 0;
}
.zone {
  grid-column: span 2;
}
</style>
