<script setup lang="ts">
import { useMutation } from '@tanstack/vue-query';
import { shallowRef, useId } from 'vue';
import { api } from '../api/client.ts';
import { fieldErrorOf } from '../ui/field-errors.ts';
import { refreshFleet } from '../fleet/queries.ts';
import { administeredFleets, useFleets } from '../fleet/use-fleets.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import BaseSelect from '../ui/BaseSelect.vue';
import { connecting } from './connecting.ts';

const ownFleets = administeredFleets();
const [name, fleet] = [shallowRef(''), shallowRef(ownFleets?.[0] ?? '')];
const [list, fleets] = [useId(), useFleets(fleet)];

const { mutate, error, isPending } = useMutation({
  mutationFn: () => api.call('POST /api/v1/agents', { body: { name: name.value, fleet: fleet.value } }),
  gcTime: 0,
  onSuccess({ body }) {
    connecting.value = body;
    void refreshFleet();
  },
});
</script>

<template>
  <form @submit.prevent="mutate()">
    <div class="fields">
      <BaseInput
        v-model="name"
        label="Name"
        placeholder="Claude Code on my laptop"
        hint="It is shown on each of its cards."
        required
        autocomplete="off"
        :error="fieldErrorOf(error, 'name', true)"
      />
      <BaseSelect
        v-if="ownFleets"
        v-model="fleet"
        label="Fleet"
        :choices="Object.fromEntries(ownFleets.map((each) => [each, each]))"
      />
      <BaseInput
        v-else
        v-model="fleet"
        label="Fleet"
        placeholder="default"
        hint="Optional. A team or a project."
        autocomplete="off"
        maxlength="100"
        :list
        :error="fieldErrorOf(error, 'fleet')"
      />
    </div>
    <datalist :id="list">
      <option v-for="known in fleets.items" :key="known.name" :value="known.name" />
    </datalist>
    <BaseButton variant="primary" type="submit" :busy="isPending">Create its token</BaseButton>
  </form>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(200px, 1fr));
  gap: 12px;
  margin-bottom: 14px;
}
</style>
