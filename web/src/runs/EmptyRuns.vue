<script setup lang="ts">
import { CirclePlay, SearchX } from '@lucide/vue';
import { may } from '../session/session.ts';
import BaseButton from '../ui/BaseButton.vue';
import EmptyState from '../ui/EmptyState.vue';
import { EVERY_STATE, type RunFilter } from './filter.ts';

defineProps<{ filter: RunFilter }>();
</script>

<template>
  <EmptyState v-if="filter.state" :icon="SearchX" title="No run matches">
    <template v-if="filter.q" #default
      >A search looks at a run's name, id, detail, folder and branch.</template
    >
    <template #actions><BaseButton :to="{ query: {} }">Show the current runs</BaseButton></template>
  </EmptyState>
  <EmptyState v-else-if="Object.values(filter).some(Boolean)" :icon="SearchX" title="No current run matches">
    <template #actions>
      <BaseButton :to="{ query: { ...filter, state: EVERY_STATE } }">Look in past runs</BaseButton>
      <BaseButton :to="{ query: {} }">Clear the filters</BaseButton>
    </template>
  </EmptyState>
  <EmptyState v-else :icon="CirclePlay" title="Nothing is running" tone="accent">
    Coding sessions, wrapped commands, watched Jobs and agents that report their runs are shown here while
    they work.
    <template #actions>
      <BaseButton :to="{ query: { state: EVERY_STATE } }">See past runs</BaseButton>
      <BaseButton v-if="may('fleet_admin')" variant="primary" to="/connect">Connect an agent</BaseButton>
    </template>
  </EmptyState>
</template>
