<script setup lang="ts" generic="Value extends string">
import { useId } from 'vue';

defineProps<{ label: string; choices: Record<Value, string>; chips?: boolean }>();
const chosen = defineModel<Value>({ required: true });
const name = useId();
</script>

<template>
  <div role="radiogroup" :aria-label="label" class="group" :class="chips ? 'chips' : 'segments'">
    <label v-for="(text, value) in choices" :key="value">
      <input v-model="chosen" type="radio" :name :value />{{ text }}
    </label>
  </div>
</template>

<style scoped>
.group {
  display: flex;
  width: fit-content;
}
label {
  position: relative;
  display: flex;
  align-items: center;
  padding: 0 10px;
  border-radius: var(--radius);
  color: var(--text-soft);
  font-weight: 500;
  white-space: nowrap;
}
input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  margin: 0;
  border-radius: inherit;
  appearance: none;
  cursor: pointer;
}
label:hover {
  color: var(--text);
}
.segments {
  flex: none;
  height: var(--control-height);
  padding: 2px;
  border-radius: 8px;
  background: light-dark(var(--surface-hover), var(--surface-active));
}
.segments > :has(:checked) {
  background: light-dark(var(--surface), var(--border-strong));
  box-shadow: var(--shadow-sm);
  color: var(--text);
}
.chips {
  flex-wrap: wrap;
  gap: 6px;
}
.chips > label {
  height: var(--control-height);
  border: 1px solid var(--border-strong);
}
.chips > :has(:checked) {
  border-color: var(--accent);
  background: var(--accent-soft);
  color: var(--accent-text);
}
</style>
