<script setup lang="ts">
import { ListboxContent, ListboxItem, ListboxRoot } from 'reka-ui';
import { ref } from 'vue';
import { DAY, fieldValue, shortTime } from '../../format/time.ts';
import BaseButton from '../../ui/BaseButton.vue';
import BaseDialog from '../../ui/BaseDialog.vue';
import BaseInput from '../../ui/BaseInput.vue';
import KeyHint from '../../ui/KeyHint.vue';
import { presetsAt } from './snooze-times.ts';

const emit = defineEmits<{ pick: [until: string]; close: [] }>();

const presets = presetsAt(new Date());
const typed = ref(fieldValue(new Date(Date.now() + DAY)));
const error = ref<string>();

function pickPreset(index: number): void {
  const preset = presetsAt(new Date())[index];
  if (preset) emit('pick', preset.until.toISOString());
}

function pickTyped(): void {
  const until = new Date(typed.value);
  if (until.getTime() > Date.now()) emit('pick', until.toISOString());
  else error.value = 'Pick a time in the future.';
}
</script>

<template>
  <BaseDialog
    open
    title="Snooze"
    description="A card comes back sooner if it fires again."
    @update:open="emit('close')"
  >
    <ListboxRoot class="presets" highlight-on-hover @keydown="pickPreset(Number($event.key) - 1)">
      <ListboxContent aria-label="Until">
        <ListboxItem
          v-for="({ label, until }, index) in presets"
          :key="label"
          :value="index"
          class="popup-item"
          @select="pickPreset(index)"
        >
          <span class="label">{{ label }}</span>
          <span class="muted numeric">{{ shortTime(until) }}</span>
          <KeyHint aria-hidden="true">{{ index + 1 }}</KeyHint>
        </ListboxItem>
      </ListboxContent>
    </ListboxRoot>
    <form @submit.prevent="pickTyped">
      <BaseInput
        v-model="typed"
        label="Or until"
        type="datetime-local"
        max="9998-12-31T23:59"
        required
        :error
      />
      <BaseButton type="submit">Snooze</BaseButton>
    </form>
  </BaseDialog>
</template>

<style scoped>
.presets {
  --control-height: 36px;
  margin: -4px -8px;
}

.label {
  flex: 1;
  font-weight: 500;
}

form {
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  gap: 8px;
  padding-top: 14px;
  border-top: 1px solid var(--border-strong);
}

/* Level with the field, whether or not an error shows under it. */
form > button {
  margin-top: calc(1lh + 6px);
}

/* Beside the button, the field would have no room for the time of day. */
@media (width < 420px) {
  form {
    grid-template-columns: minmax(0, 1fr);
  }

  form > button {
    margin-top: 0;
  }
}
</style>
