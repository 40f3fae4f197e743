<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue';
import { useTimeoutFn } from '@vueuse/core';
import { ignoreSecondPress } from '../shell/second-press.ts';
import BaseButton from './BaseButton.vue';
import KeyHint from './KeyHint.vue';
import type { Toast } from './toasts.ts';

const { toast } = defineProps<{ toast: Toast }>();
const emit = defineEmits<{ dismiss: [] }>();

// A warning or an error stays until it is dismissed, because the person may have looked away.
const { start, stop } = useTimeoutFn(() => toast.tone || emit('dismiss'), 8000);

function act(): void {
  ignoreSecondPress();
  emit('dismiss');
  toast.action?.run();
}
</script>

<template>
  <div
    class="toast"
    :class="toast.tone"
    :role="toast.tone ? 'alert' : undefined"
    @pointerenter="stop"
    @pointerleave="start()"
    @focusin="stop"
    @focusout="start()"
  >
    <component :is="toast.tone ? CircleAlert : CircleCheck" class="sign" />
    <div class="text">
      <p class="message">{{ toast.message }}</p>
      <p v-if="toast.detail" class="detail muted">{{ toast.detail }}</p>
    </div>
    <BaseButton v-if="toast.action" @click="act">
      {{ toast.action.label }}
      <KeyHint v-if="toast.action.key" aria-hidden="true">{{ toast.action.key }}</KeyHint>
    </BaseButton>
    <BaseButton variant="ghost" :icon="X" label="Dismiss" @click="emit('dismiss')" />
  </div>
</template>

<style scoped>
.toast {
  display: flex;
  align-items: center;
  gap: 4px;
  padding: 8px 8px 8px 14px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-lg);
  background: var(--surface-raised);
  box-shadow: var(--shadow-lg);
  pointer-events: auto;
  animation: rise 140ms ease-out;
}

.sign {
  color: var(--success);
}

.danger .sign {
  color: var(--danger);
}

.warning .sign {
  color: var(--warning);
}

.text {
  flex: 1;
  min-width: 0;
  padding: 0 6px;
  overflow-wrap: anywhere;
}

.message {
  font-weight: 500;
}

.detail {
  font-size: var(--text-sm);
}
</style>
