<script setup lang="ts">
import { type Component, useId, useTemplateRef, watchPostEffect } from 'vue';

defineOptions({ inheritAttrs: false });
defineProps<{ label: string; hideLabel?: boolean; icon?: Component; hint?: string; error?: string }>();
const value = defineModel<string>({ required: true });

const id = useId();
const input = useTemplateRef('input');
// The browser counts spaces as filling a required field, and the server does not. A password is taken as typed.
watchPostEffect(() => {
  const isOnlySpaces = /^\s+$/.test(value.value);
  const isBlank = isOnlySpaces && input.value?.required && input.value.type !== 'password';
  input.value?.setCustomValidity(isBlank ? 'Fill in this field with more than spaces.' : '');
});
defineExpose({ focus: (): void => input.value?.focus() });
</script>

<template>
  <div class="field" :class="$attrs.class">
    <label :for="id" :class="{ 'visually-hidden': hideLabel }">{{ label }}</label>
    <div class="box" :class="{ invalid: error }">
      <component :is="icon" v-if="icon" />
      <input
        :id
        ref="input"
        v-model="value"
        v-bind="{ ...$attrs, class: undefined }"
        :aria-invalid="error ? true : undefined"
        :aria-describedby="error || hint ? `${id}-note` : undefined"
      />
      <slot name="end" />
    </div>
    <p v-if="error" :id="`${id}-note`" class="note error" role="alert">{{ error }}</p>
    <p v-else-if="hint" :id="`${id}-note`" class="note muted">{{ hint }}</p>
  </div>
</template>

<style scoped>
.field {
  position: relative;
  display: grid;
  gap: 6px;
  min-width: 0;
  align-content: start;
}

label {
  font-weight: 500;
}

.box {
  display: flex;
  align-items: center;
  gap: 6px;
  min-width: 0;
  height: var(--control-height);
  padding: 0 8px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface);
  color: var(--text-muted);
}

.box:focus-within {
  border-color: var(--accent);
  outline: 1px solid var(--accent);
}

.box.invalid {
  border-color: var(--danger);
  outline-color: var(--danger);
}

input {
  flex: 1;
  width: 100%;
  min-width: 0;
  height: 100%;
  padding: 0;
  border: 0;
  outline: none;
  background: none;
  color: var(--text);
}

input::placeholder {
  color: var(--text-muted);
}

input::-webkit-search-cancel-button {
  display: none;
}

.note {
  font-size: var(--text-sm);
}

.error {
  color: var(--danger);
}

/* Below 16px, iOS zooms the page when a field takes focus. */
@media (pointer: coarse) {
  input {
    font-size: 16px;
  }
}
</style>
