<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { ref, shallowRef, useId } from 'vue';
import { api } from '../api/client.ts';
import NewToken from '../connect/NewToken.vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseDialog from '../ui/BaseDialog.vue';
import BaseInput from '../ui/BaseInput.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import { errorOf } from '../ui/field-errors.ts';
import { refreshFleet, useFleets } from './queries.ts';

defineEmits<{ close: [] }>();
const [form, fleets] = [useId(), useFleets()];
const label = shallowRef('');
const reach = shallowRef<'all' | 'some'>('all');
const chosen = ref<string[]>([]);

const {
  mutate,
  data: added,
  error,
  isPending,
} = useMutation({
  async mutationFn() {
    const body = { label: label.value, fleets: reach.value === 'all' ? undefined : chosen.value };
    return (await api.call('POST /api/v1/viewers', { body })).body;
  },
  gcTime: 0,
  onSuccess: () => void refreshFleet(),
});
</script>

<template>
  <BaseDialog v-if="added" open wide :title="`The token of ${added.label}`" @update:open="$emit('close')">
    <NewToken :token="added.token" />
    <template #footer><BaseButton variant="primary" @click="$emit('close')">Done</BaseButton></template>
  </BaseDialog>
  <BaseDialog
    v-else
    open
    title="Add a viewer"
    description="Its token reads and triages. It cannot post or manage."
    @update:open="isPending || $emit('close')"
  >
    <form :id="form" @submit.prevent="mutate()">
      <BaseInput
        v-model="label"
        label="Label"
        placeholder="Menu bar app"
        required
        autocomplete="off"
        :error="errorOf(error, 'label', true)"
      />
      <ChoiceGroup
        v-if="fleets.length > 0"
        v-model="reach"
        label="It reads"
        :choices="{ all: 'All fleets', some: 'Some fleets' }"
      />
      <div v-if="reach === 'some'" class="fleets" role="group" aria-label="Fleets">
        <label v-for="{ name } in fleets" :key="name"
          ><input v-model="chosen" type="checkbox" :value="name" /><bdi class="truncate">{{
            name
          }}</bdi></label
        >
      </div>
      <p v-if="errorOf(error, 'fleets')" class="error" role="alert">{{ errorOf(error, 'fleets') }}</p>
    </form>
    <template #footer>
      <BaseButton @click="$emit('close')">Cancel</BaseButton>
      <BaseButton
        variant="primary"
        type="submit"
        :form
        :busy="isPending"
        :disabled="reach === 'some' && chosen.length === 0"
        >Add viewer</BaseButton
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
.fleets {
  max-height: 200px;
  overflow-y: auto;
}
.fleets > label {
  display: flex;
  align-items: center;
  gap: 6px;
  height: var(--control-height);
}
.error {
  color: var(--danger);
}
</style>
