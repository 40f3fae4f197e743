<script setup lang="ts">
import type { Agent } from '@agent-center/contracts';
import { computed, shallowRef } from 'vue';
import { sdk } from '../api/sdk.ts';
import ManagedWarning from '../config/ManagedWarning.vue';
import { pluralize } from '../format/numbers.ts';
import BaseInput from '../ui/BaseInput.vue';
import FormDialog from '../ui/FormDialog.vue';
import { toast } from '../ui/toasts.ts';
import FleetInput from './FleetInput.vue';

const { agent } = defineProps<{ agent: Agent }>();
defineEmits<{ close: [] }>();

const [name, fleet] = [shallowRef(agent.name), shallowRef(agent.fleet)];
const isMoving = computed(() => ![agent.fleet, ''].includes(fleet.value.trim().toLowerCase()));

async function save(): Promise<void> {
  // What was not edited is left out, so that it cannot undo what someone else has changed meanwhile.
  const change = {
    name: name.value === agent.name ? undefined : name.value,
    fleet: isMoving.value ? fleet.value : undefined,
  };
  if (!change.name && !change.fleet) return;
  const changed = await sdk.changeAgent(agent.slug, change);
  const { cards_left } = changed;
  toast({
    message: change.fleet ? `Moved ${changed.name} to ${changed.fleet}` : `Renamed to ${changed.name}`,
    detail: cards_left > 0 ? `${pluralize(cards_left, 'card')} will follow in the background.` : undefined,
  });
}
</script>

<template>
  <FormDialog
    v-slot="{ errorIn }"
    :title="`Rename or move ${agent.name}`"
    :description="`Its token and its slug, ${agent.slug}, stay the same.`"
    :verb="isMoving ? 'Move' : 'Save'"
    stale="fleet"
    :fields="['name']"
    :save
    @close="$emit('close')"
  >
    <ManagedWarning :id="agent.id" kind="agent" />
    <BaseInput v-model="name" label="Name" required autocomplete="off" :error="errorIn('name')" />
    <FleetInput v-model="fleet" required />
    <p v-if="isMoving" class="muted" role="status">
      All of its cards go with it, with their history and notes. The readers, rules and destinations of
      <bdi>{{ agent.fleet }}</bdi> will no longer get them.
    </p>
  </FormDialog>
</template>
