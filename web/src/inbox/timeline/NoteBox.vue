<script setup lang="ts">
import { MAX_NOTE_LENGTH } from '@agent-center/contracts/timeline-limits';
import { useMutation } from '@tanstack/vue-query';
import { useTextareaAutosize } from '@vueuse/core';
import { computed, useId, useTemplateRef } from 'vue';
import { errorMessage } from '../../api/client.ts';
import { exact } from '../../format/numbers.ts';
import { useKeys } from '../../shell/keys.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { draftOf } from './drafts.ts';
import { sendNote, type Subject } from './requests.ts';

const { subject } = defineProps<{ subject: Subject }>();
const emit = defineEmits<{ added: [] }>();

const id = useId();
const draft = draftOf(subject);
const field = useTemplateRef('field');
useTextareaAutosize({ element: field, input: draft });
useKeys({ c: () => field.value?.focus() });

const { mutate, isPending, isSuccess, error } = useMutation({
  mutationFn: (text: string) => sendNote(subject, text),
  onSuccess(_, sent) {
    // What was typed while it was on its way is the start of the next note.
    if (draft.value.startsWith(sent)) draft.value = draft.value.slice(sent.length).trimStart();
    emit('added');
  },
});

const excess = computed(() => [...draft.value.trim()].length - MAX_NOTE_LENGTH);
const canSend = computed(() => draft.value.trim() !== '' && excess.value <= 0);
const problem = computed(() => {
  if (excess.value > 0)
    return `A note has ${exact(MAX_NOTE_LENGTH)} characters at most. This has ${exact(excess.value)} more.`;
  return error.value ? `The note was not added. ${errorMessage(error.value)}` : undefined;
});

function send(): void {
  if (canSend.value && !isPending.value) mutate(draft.value);
}

/** The button is disabled once it is pressed, and would take the focus with it. */
function sendAndReturn(): void {
  field.value?.focus({ preventScroll: true });
  send();
}
</script>

<template>
  <div class="note-box">
    <textarea
      ref="field"
      v-model="draft"
      rows="2"
      dir="auto"
      aria-label="Note"
      aria-keyshortcuts="C"
      :placeholder="'card' in subject ? 'Leave a note' : 'Leave a note on all of its asks'"
      :aria-invalid="problem ? true : undefined"
      :aria-describedby="id"
      @keydown.enter.ctrl.prevent="send"
      @keydown.enter.meta.prevent="send"
      @keydown.esc="$event.isComposing || field?.blur()"
    />
    <p v-if="problem" :id class="problem" role="alert">{{ problem }}</p>
    <p v-else :id class="muted">People in the fleet read notes. Agents never do.</p>
    <BaseButton
      :busy="isPending"
      :disabled="!canSend"
      title="Add note (Ctrl+Enter)"
      aria-keyshortcuts="Control+Enter Meta+Enter"
      @click="sendAndReturn"
      >Add note</BaseButton
    >
    <span class="visually-hidden" aria-live="polite">{{ isSuccess ? 'Note added' : '' }}</span>
  </div>
</template>

<style scoped>
.note-box {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: center;
  gap: 8px;
}

textarea {
  grid-column: 1 / -1;
  max-height: 40vh;
  padding: 8px 10px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface);
  color: var(--text);
  font: inherit;
  resize: none;
  scroll-margin-bottom: 56px;
}

textarea:focus {
  border-color: var(--accent);
  outline: 1px solid var(--accent);
  outline-offset: 0;
}

textarea::placeholder {
  color: var(--text-muted);
}

p {
  font-size: var(--text-sm);
}

.problem {
  color: var(--danger);
}

/* Below 16px, iOS zooms the page when a field takes focus. */
@media (pointer: coarse) {
  textarea {
    font-size: 16px;
  }
}
</style>
