<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import type { StepForm } from './steps.ts';

defineProps<{
  /** The destinations and people on offer, by their value in a step. */
  recipients: Record<StepForm['to'], string>;
  errorIn: (field: string) => string | undefined;
}>();
const steps = defineModel<StepForm[]>({ required: true });
</script>

<template>
  <ol aria-label="Steps">
    <li v-for="(step, index) in steps" :key="index">
      <BaseInput
        v-model="step.after"
        :label="`Step ${index + 1} after`"
        placeholder="30m"
        required
        autocomplete="off"
      />
      <BaseSelect v-model="step.to" :label="`Step ${index + 1} goes to`" :choices="recipients" />
      <BaseButton
        variant="ghost"
        :icon="X"
        :label="`Remove step ${index + 1}`"
        :disabled="steps.length === 1"
        @click="steps = steps.toSpliced(index, 1)"
      />
      <p v-if="errorIn(String(index))" class="error" role="alert">{{ errorIn(String(index)) }}</p>
    </li>
  </ol>
  <div>
    <BaseButton :icon="Plus" @click="steps = [...steps, { after: '', to: '' }]">Add a step</BaseButton>
  </div>
</template>

<style scoped>
ol {
  display: grid;
  gap: 12px;
  margin: 0;
  padding: 0;
  list-style: none;
}
li {
  display: grid;
  grid-template-columns: 96px minmax(0, 1fr) auto;
  align-items: end;
  gap: 4px 12px;
}
.error {
  grid-column: 1 / -1;
  color: var(--danger);
  font-size: var(--text-sm);
}
</style>
