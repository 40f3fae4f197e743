<script setup lang="ts">
import { Search } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { errorMessage } from '../api/client.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import { administeredFleets, useFleets } from './use-fleets.ts';

const chosen = defineModel<string[]>({ required: true });
const text = shallowRef('');
const fleets = useFleets(text);
// A fleet admin's own fleets may have no agent yet, and so be missing from the server's list.
const offered = computed(
  () =>
    administeredFleets()?.filter((name) => name.includes(text.value.trim().toLowerCase())) ??
    fleets.items?.map(({ name }) => name),
);
</script>

<template>
  <BaseInput
    v-model="text"
    label="Find a fleet"
    placeholder="Find a fleet"
    type="search"
    maxlength="200"
    autocomplete="off"
    hide-label
    :icon="Search"
    @keydown.enter.prevent
  />
  <div class="fleets" role="group" aria-label="Fleets">
    <label v-for="name in offered" :key="name" class="check">
      <input v-model="chosen" type="checkbox" :value="name" />
      <bdi class="truncate">{{ name }}</bdi>
    </label>
    <BaseButton
      v-if="fleets.hasMore && !administeredFleets()"
      :busy="fleets.isLoadingMore"
      @click="fleets.loadMore"
      >Show more</BaseButton
    >
    <p v-if="fleets.error" class="muted" role="alert">{{ errorMessage(fleets.error) }}</p>
    <p v-else-if="offered?.length === 0" class="muted">No fleet matches.</p>
  </div>
  <!-- A search can hide a ticked fleet, and the token must grant nothing that is out of sight. -->
  <p v-if="chosen.length > 0" class="chosen muted" role="status">
    Chosen: <bdi>{{ chosen.join(', ') }}</bdi>.
  </p>
</template>

<style scoped>
.fleets {
  max-height: 200px;
  overflow-y: auto;
}

.check {
  height: var(--control-height);
}

.chosen {
  overflow-wrap: anywhere;
}
</style>
