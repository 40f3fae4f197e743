<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue';

defineProps<{ label: string; choices: Record<Value, string> }>();
const chosen = defineModel<Value>({ required: true });
const id = useId();
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <select :id v-model="chosen">
      <option v-for="(text, value) in choices" :key="value" :value>{{ text }}</option>
    </select>
  </div>
</template>

<style scoped>
.field {
  display: grid;
  align-content: start;
  gap: 6px;
  min-width: 0;
}

label {
  font-weight: 500;
}

select {
  width: 100%;
  height: var(--control-height);
  padding: 0 4px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface);
}

@media (pointer: coarse) {
  select {
    font-size: 16px;
  }
}
</style>
