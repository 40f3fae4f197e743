<script setup lang="ts">
import type { ViewerWithToken } from '@agent-center/contracts';
import { ref, shallowRef } from 'vue';
import { api } from '../api/client.ts';
import NewToken from '../connect/NewToken.vue';
import BaseInput from '../ui/BaseInput.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import FormDialog from '../ui/FormDialog.vue';
import SecretDialog from '../ui/SecretDialog.vue';
import FleetChecklist from './FleetChecklist.vue';

defineEmits<{ close: [] }>();
const label = shallowRef('');
const scope = shallowRef<'all' | 'some'>('all');
const chosen = ref<string[]>([]);
const added = shallowRef<ViewerWithToken>();

async function save(): Promise<void> {
  if (scope.value === 'some' && chosen.value.length === 0) throw new Error('Choose at least one fleet.');
  const body = { label: label.value, fleets: scope.value === 'all' ? undefined : chosen.value };
  added.value = (await api.call('POST /api/v1/viewers', { body })).body;
}
</script>

<template>
  <SecretDialog v-if="added" :title="`The token of ${added.label}`" @close="$emit('close')">
    <NewToken :token="added.token" />
  </SecretDialog>
  <FormDialog
    v-else
    v-slot="{ errorIn }"
    title="Add a viewer"
    description="Its token reads and triages. It cannot post or manage."
    verb="Add viewer"
    stale="fleet"
    :fields="['label']"
    :save
    @close="added || $emit('close')"
  >
    <BaseInput
      v-model="label"
      label="Label"
      placeholder="Menu bar app"
      required
      autocomplete="off"
      :error="errorIn('label')"
    />
    <ChoiceGroup v-model="scope" label="It reads" :choices="{ all: 'All fleets', some: 'Some fleets' }" />
    <FleetChecklist v-if="scope === 'some'" v-model="chosen" />
  </FormDialog>
</template>
