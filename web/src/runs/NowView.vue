<script setup lang="ts">
import { computed, nextTick, useTemplateRef } from 'vue';
import { useRoute } from 'vue-router';
import StaleNotice from '../fleet/StaleNotice.vue';
import { isSplit } from '../inbox/cursor.ts';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import PageHeader from '../ui/PageHeader.vue';
import EmptyRuns from './EmptyRuns.vue';
import { filterOf } from './filter.ts';
import RunFilters from './RunFilters.vue';
import RunPane from './RunPane.vue';
import RunRows from './RunRows.vue';
import RunTotals from './RunTotals.vue';
import { useOpenRun } from './use-open-run.ts';
import { useRunCursor } from './use-run-cursor.ts';
import { useRunKeys } from './use-run-keys.ts';
import { useRunCounts, useRunList } from './use-runs.ts';

const route = useRoute();
const grid = useTemplateRef('grid');

const filter = computed(() => filterOf(route.query));
const list = useRunList(filter);
const counts = useRunCounts(filter);
const runs = computed(() => list.value.runs.value ?? []);
const error = computed(() => list.value.error.value);

const cursor = useRunCursor(runs);
const { openId, index, hasPrevious, hasNext } = cursor;
const { run: openRun, steps } = useOpenRun(openId, () => runs.value[index.value]);
const current = computed(() => openRun.value ?? runs.value[index.value]);
const isCovered = computed(() => !isSplit.value && Boolean(openId.value));

const focusList = (): void => grid.value?.focus();

function close(): void {
  cursor.close();
  void nextTick(focusList);
}

const isSeekingEnd = useRunKeys({ list, cursor, current, focusList, close });
</script>

<template>
  <div class="now" :class="{ split: isSplit && openId }">
    <div class="list" :inert="isCovered">
      <PageHeader title="Now">
        <template #beside><RunTotals v-if="counts" :counts :filter /></template>
      </PageHeader>
      <RunFilters
        :filter
        :agent-name="runs[0]?.agent_name"
        @needed="isCovered && cursor.close()"
        @done="focusList"
      />
      <StaleNotice v-if="error && runs.length > 0" :error @retry="list.refresh()" />
      <RunRows ref="grid" :list :runs :cursor :has-sections="!filter.state" />
      <template v-if="runs.length === 0">
        <ErrorState v-if="error" title="The runs did not load" :error @retry="list.refresh()" />
        <EmptyRuns v-else-if="list.isComplete.value" :filter />
        <LoadingState v-else />
      </template>
      <p v-else-if="isSeekingEnd" class="seeking muted" role="status">Going to the end of the list…</p>
    </div>
    <RunPane
      v-if="openId"
      class="open"
      :run="openRun"
      :steps
      :has-previous
      :has-next
      @move="cursor.moveBy"
      @close="close"
    />
  </div>
</template>

<style scoped>
.now {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  min-height: 0;
}

.split {
  grid-template-columns: clamp(420px, 48%, 720px) minmax(0, 1fr);
}

.list {
  display: flex;
  grid-area: 1 / 1;
  flex-direction: column;
}

.list[inert] {
  visibility: hidden;
}

.open {
  grid-area: 1 / -2;
}

.split .open {
  border-left: 1px solid var(--border);
}

.seeking {
  padding: 8px 16px;
  border-top: 1px solid var(--border);
}
</style>
