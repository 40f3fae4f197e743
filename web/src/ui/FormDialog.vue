<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { useId } from 'vue';
import { queryClient } from '../api/queries.ts';
import BaseButton from './BaseButton.vue';
import BaseDialog from './BaseDialog.vue';
import { errorOf, errorOutside } from './field-errors.ts';

const {
  save,
  stale,
  fields = [],
  description = undefined,
} = defineProps<{
  title: string;
  description?: string;
  verb: string;
  save: () => Promise<unknown>;
  /** Starts the keys of the queries that saving outdates. */
  stale: string;
  /** Those that show their own errors. */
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
  onSuccess() {
    void queryClient.invalidateQueries({ queryKey: [stale] });
    emit('close');
  },
});
</script>

<template>
  <BaseDialog open :title :description :wide @update:open="isPending || emit('close')">
    <form :id="form" @submit.prevent="mutate()">
      <slot :error-in="(field) => errorOf(error, field)" />
      <p v-if="errorOutside(error, fields)" class="error" role="alert">{{ errorOutside(error, fields) }}</p>
    </form>
    <template #footer>
      <BaseButton :disabled="isPending" @click="emit('close')">Cancel</BaseButton>
      <BaseButton :variant="danger ? 'danger' : 'primary'" type="submit" :form :busy="isPending">{{
        verb
      }}</BaseButton>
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
