<script setup lang="ts">
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import type { MatchForm } from './match.ts';

defineProps<{ errorIn: (field: string) => string | undefined; asksOnly?: boolean }>();
const match = defineModel<MatchForm>({ required: true });

const INPUTS = [
  { field: 'fleet', label: 'Fleet', placeholder: 'Any' },
  { field: 'agent', label: 'Agent', placeholder: 'Any' },
  { field: 'type', label: 'Type', placeholder: 'Any, or deploy.*' },
  { field: 'source_app', label: 'Source', placeholder: 'Any' },
  { field: 'tag', label: 'Tag', placeholder: 'Any' },
] as const;
</script>

<template>
  <div class="columns">
    <BaseInput
      v-for="{ field, label, placeholder } in INPUTS"
      :key="field"
      v-model="match[field]"
      :label
      :placeholder
      autocomplete="off"
      :error="errorIn(field)"
    />
    <BaseSelect
      v-if="!asksOnly"
      v-model="match.category"
      label="List"
      :choices="{ '': 'Any', attention: 'Needs you', activity: 'Activity' }"
    />
    <slot />
  </div>
</template>
