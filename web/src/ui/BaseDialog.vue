<script setup lang="ts">
import { X } from '@lucide/vue';
import {
  DialogClose,
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui';
import { shallowRef, watch } from 'vue';
import BaseButton from './BaseButton.vue';

const { persistent, description = undefined } = defineProps<{
  title: string;
  description?: string;
  wide?: boolean;
  /** Only its own buttons close it. */
  persistent?: boolean;
}>();
const open = defineModel<boolean>('open', { required: true });

const hasEditedForm = shallowRef(false);
watch(open, () => (hasEditedForm.value = false));

function noteEdit({ target }: Event): void {
  if ((target as Element).closest('form')) hasEditedForm.value = true;
}

/** A click outside is easily made by accident, so it must not discard what was typed. */
function onClickOutside(event: Event): void {
  if (persistent || hasEditedForm.value) event.preventDefault();
}
</script>

<template>
  <DialogRoot v-model:open="open">
    <DialogPortal>
      <!-- Focus must stay in a dialog that stays open, or keys would act on the page behind it. -->
      <DialogOverlay class="scrim" @mousedown.prevent />
      <DialogContent
        class="dialog"
        :class="{ wide }"
        v-bind="description ? {} : { 'aria-describedby': undefined }"
        @input="noteEdit"
        @pointer-down-outside="onClickOutside"
        @escape-key-down="persistent && $event.preventDefault()"
      >
        <div class="heading">
          <DialogTitle class="title">{{ title }}</DialogTitle>
          <DialogDescription v-if="description" class="muted">{{ description }}</DialogDescription>
        </div>
        <slot />
        <div v-if="$slots.footer" class="footer"><slot name="footer" /></div>
        <!-- The close button comes last, so that the content gets the initial focus. -->
        <DialogClose as-child
          ><BaseButton class="close" variant="ghost" :icon="X" label="Close"
        /></DialogClose>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.dialog {
  position: fixed;
  inset: 12dvh 12px auto;
  z-index: 20;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 16px;
  max-width: 420px;
  max-height: 80dvh;
  margin-inline: auto;
  padding: 20px;
  overflow-y: auto;
  border: 1px solid var(--border-strong);
  border-radius: 12px;
  outline: none;
  background: var(--surface-raised);
  box-shadow: var(--shadow-lg);
  animation: rise 120ms ease-out;
}

.wide {
  max-width: 640px;
}

.heading {
  display: grid;
  gap: 4px;
  padding-right: 28px;
  overflow-wrap: anywhere;
}

.title {
  font-size: var(--text-lg);
}

.footer {
  display: flex;
  flex-wrap: wrap;
  justify-content: end;
  gap: 8px;
}

.close {
  position: absolute;
  top: 14px;
  right: 14px;
}
</style>
