<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { useId, useTemplateRef, watch } from 'vue';
import { queryClient } from '../api/queries.ts';
import BaseButton from './BaseButton.vue';
import BaseDialog from './BaseDialog.vue';
import { fieldErrorOf, formErrorOf } from './field-errors.ts';

const {
  save,
  stale,
  fields = [],
  description = undefined,
} = defineProps<{
  title: string;
  description?: string;
  verb: string;
  /** The dialog closes afterwards, unless this gives false. */
  save: () => Promise<unknown>;
  /** After a save, the queries whose key starts with this are refetched. */
  stale: string;
  /** The fields that show their own errors. Any other error is shown below the form. */
  fields?: string[];
  wide?: boolean;
  danger?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();
defineSlots<{ default?(props: { errorIn: (field: string) => string | undefined }): unknown }>();

const form = useId();
const { mutate, error, isPending } = useMutation({
  mutationFn: () => save(),
  gcTime: 0,
  onSuccess(result) {
    if (result === false) return;
    void queryClient.invalidateQueries({ queryKey: [stale] });
    emit('close');
  },
});

// A busy button loses the focus. If the dialog stays open, it needs it back, or keys would act on the page behind.
const submit = useTemplateRef('submit');
watch(
  isPending,
  (pending) => {
    if (!pending && document.activeElement === document.body)
      (submit.value?.$el as HTMLElement | undefined)?.focus();
  },
  { flush: 'post' },
);
</script>

<template>
  <BaseDialog open :title :description :wide @update:open="isPending || emit('close')">
    <form :id="form" @submit.prevent="mutate()">
      <slot :error-in="(field) => fieldErrorOf(error, field)" />
      <p v-if="formErrorOf(error, fields)" class="error" role="alert">{{ formErrorOf(error, fields) }}</p>
    </form>
    <template #footer>
      <BaseButton :disabled="isPending" @click="emit('close')">Cancel</BaseButton>
      <BaseButton
        ref="submit"
        :variant="danger ? 'danger' : 'primary'"
        type="submit"
        :form
        :busy="isPending"
        >{{ verb }}</BaseButton
      >
    </template>
  </BaseDialog>
</template>

<style scoped>
form {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
}

.error {
  color: var(--danger);
}
</style>
