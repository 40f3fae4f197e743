<script setup lang="ts">
import type { Filter } from '@agent-center/contracts';
import { CheckCheck, Plug, SearchX, UserCheck } from '@lucide/vue';
import { computed } from 'vue';
import { useRoute } from 'vue-router';
import { counts, stateCounts } from '../../live/feed.ts';
import { isAdmin } from '../../session/session.ts';
import BaseButton from '../../ui/BaseButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import { filteredBy, isFiltered, unfiltered } from '../address.ts';
import { MINE, NEEDS_YOU, type View } from '../views.ts';
import NewActivity from './NewActivity.vue';

defineProps<{ view: View; filter: Filter }>();
const route = useRoute();

const WORDS = {
  open: { title: 'No open cards', text: 'What your agents post shows up here as it happens.' },
  snoozed: {
    title: 'Nothing is snoozed',
    text: 'A snoozed card waits here until its time comes, or it fires again.',
  },
  archived: {
    title: 'Nothing is archived',
    text: 'Cards that you archive, or that their agent resolves, are kept here.',
  },
};

const isFeedEmpty = computed(
  () => stateCounts.value && Object.values(stateCounts.value).every((count) => count === 0),
);
</script>

<template>
  <EmptyState v-if="isFiltered(filter)" :icon="SearchX" title="No cards match">
    Nothing in {{ view.title }} matches. New cards that do will show up here.
    <template #actions>
      <BaseButton :to="unfiltered()" aria-current-value="false">Clear the filters</BaseButton>
      <BaseButton v-if="view.category" :to="{ path: '/all', query: route.query }">Look in All</BaseButton>
      <BaseButton
        v-if="view.state === 'open' && !filter.state"
        :to="filteredBy({ state: 'all' })"
        aria-current-value="false"
        >Include archived</BaseButton
      >
    </template>
  </EmptyState>
  <EmptyState
    v-else-if="isFeedEmpty && view.state === 'open'"
    :icon="Plug"
    title="No agent has posted yet"
    tone="accent"
  >
    Connect one, and what it does and what it needs from you will show up here as it happens.
    <template v-if="isAdmin" #actions
      ><BaseButton variant="primary" to="/connect">Connect an agent</BaseButton></template
    >
  </EmptyState>
  <EmptyState v-else-if="view === MINE" :icon="UserCheck" title="You have no asks">
    An ask that you take, or that somebody assigns to you, shows up here.
    <template v-if="counts?.attention" #actions>
      <BaseButton :to="{ path: NEEDS_YOU.path, query: { owner: 'none' } }"
        >See the asks that nobody has</BaseButton
      >
    </template>
  </EmptyState>
  <EmptyState v-else-if="view === NEEDS_YOU" :icon="CheckCheck" title="Nothing needs you" tone="success">
    When an agent stops for an answer, its ask shows up here.
    <template v-if="counts?.activity_unread" #actions
      ><NewActivity :unread="counts.activity_unread"
    /></template>
  </EmptyState>
  <EmptyState v-else :icon="view.icon" :title="WORDS[view.state].title">{{
    WORDS[view.state].text
  }}</EmptyState>
</template>
