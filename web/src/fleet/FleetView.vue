<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { may } from '../session/session.ts';
import BaseButton from '../ui/BaseButton.vue';
import PageHeader from '../ui/PageHeader.vue';
import AgentDialogs from './AgentDialogs.vue';
import AgentSearch from './AgentSearch.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import { useQueryParam } from '../shell/query-param.ts';
import TokenDialog from './TokenDialog.vue';
import type { Change } from './token-change.ts';
import ViewerDialog from './ViewerDialog.vue';
import ViewerList from './ViewerList.vue';

const tab = useQueryParam('tab', ['agents', 'viewers'] as const);
const showsViewers = computed(() => may('fleet_admin') && tab.value === 'viewers');
const change = shallowRef<Change>();
</script>

<template>
  <PageHeader :title="showsViewers ? 'Viewers' : 'Agents'">
    <template v-if="may('fleet_admin')">
      <ChoiceGroup v-model="tab" label="Show" :choices="{ agents: 'Agents', viewers: 'Viewers' }" />
      <BaseButton
        v-if="showsViewers"
        variant="primary"
        :icon="Plus"
        label="Add a viewer"
        @click="change = { viewer: undefined }"
        >Add</BaseButton
      >
      <BaseButton v-else variant="primary" :icon="Plus" label="Add an agent" to="/connect">Add</BaseButton>
    </template>
  </PageHeader>
  <ViewerList v-if="showsViewers" @change="change = $event" />
  <AgentSearch v-else @change="change = $event" />
  <ViewerDialog v-if="change && 'viewer' in change" v-bind="change" @close="change = undefined" />
  <AgentDialogs v-else-if="change && 'setting' in change" v-bind="change" @close="change = undefined" />
  <TokenDialog v-else-if="change" :change @close="change = undefined" />
</template>
