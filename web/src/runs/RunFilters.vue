<script setup lang="ts">
import { Search, X } from '@lucide/vue';
import { computed, nextTick, ref, useTemplateRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import FleetMenu from '../fleet/FleetMenu.vue';
import PeriodPicker from '../period/PeriodPicker.vue';
import { useKeys } from '../shell/keys.ts';
import { useQueryParam, useTypedText } from '../shell/query-param.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import KeyHint from '../ui/KeyHint.vue';
import { EVERY_STATE, type RunFilter } from './filter.ts';

const { filter, agentName = undefined } = defineProps<{ filter: RunFilter; agentName?: string }>();
const emit = defineEmits<{
  /** A key asks for the bar, which has to be brought into sight. */
  needed: [];
  /** The person has finished here, and keys should go to the list again. */
  done: [];
}>();

const CURRENT = 'current';
const STATES: Record<string, string> = {
  [CURRENT]: 'Current',
  failed: 'Failed',
  lost: 'Lost',
  done: 'Done',
  [EVERY_STATE]: 'All',
};

const [route, router] = [useRoute(), useRouter()];
const change = (changes: RunFilter): void =>
  void router.push({ query: { ...route.query, ...changes, run: undefined } });

/** The address can name other states, or several. */
const states = computed(() => {
  const { state = CURRENT } = filter;
  const label = state.replaceAll(',', ' or ').replace(/^./, (first) => first.toUpperCase());
  return { ...STATES, [state]: label };
});

function chooseState(state: string): void {
  change(state === CURRENT ? { state: undefined, since: undefined, until: undefined } : { state });
}

const text = useTypedText(useQueryParam('q'));
const field = useTemplateRef('field');
const isPickingPeriod = ref(false);
useKeys({
  '/'() {
    emit('needed');
    void nextTick(() => field.value?.focus());
  },
  p() {
    if (!filter.state) return;
    emit('needed');
    void nextTick(() => (isPickingPeriod.value = true));
  },
});

function finish({ isComposing, key }: KeyboardEvent): void {
  if (isComposing) return;
  if (key === 'Escape') text.value = '';
  emit('done');
}
</script>

<template>
  <div class="filters" role="search">
    <ChoiceGroup
      class="states"
      label="State"
      :choices="states"
      :model-value="filter.state ?? CURRENT"
      @update:model-value="chooseState"
    />
    <div class="narrowing">
      <BaseInput
        ref="field"
        v-model="text"
        class="search"
        type="search"
        label="Search runs"
        hide-label
        placeholder="Search"
        maxlength="200"
        autocomplete="off"
        :icon="Search"
        @keydown.enter.down.esc.prevent="finish"
      >
        <template #end><KeyHint v-if="!text" aria-hidden="true">/</KeyHint></template>
      </BaseInput>
      <FleetMenu
        :model-value="filter.fleet ?? ''"
        @update:model-value="change({ fleet: $event || undefined })"
      />
      <PeriodPicker
        v-if="filter.state"
        v-model:open="isPickingPeriod"
        :model-value="{ since: filter.since, until: filter.until }"
        @update:model-value="change({ state: filter.state, since: $event.since, until: $event.until })"
      />
      <BaseButton
        v-if="filter.agent"
        :label="`Remove the filter Agent ${agentName ?? filter.agent}`"
        @click="change({ agent: undefined })"
      >
        <span class="muted">Agent</span><bdi class="truncate">{{ agentName ?? filter.agent }}</bdi><X />
      </BaseButton>
    </div>
  </div>
</template>

<style scoped>
.filters {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  gap: 8px;
  padding: 8px 16px;
  border-bottom: 1px solid var(--border);
}

.filters > .states {
  max-width: 100%;
  overflow-x: auto;
}

.narrowing {
  display: flex;
  flex: 1 1 18rem;
  flex-wrap: wrap;
  gap: 8px;
  min-width: 0;
}

.search {
  flex: 1 1 8rem;
  max-width: 280px;
}
</style>
