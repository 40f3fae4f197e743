<script setup lang="ts">
import type { Run, RunStep } from '@agent-center/contracts';
import { SearchX } from '@lucide/vue';
import { errorMessage, hasStatus } from '../api/client.ts';
import type { Pages } from '../api/pages.ts';
import { fullTime } from '../format/time.ts';
import DetailPane from '../inbox/pane/DetailPane.vue';
import BaseButton from '../ui/BaseButton.vue';
import EmptyState from '../ui/EmptyState.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import RunSummary from './RunSummary.vue';
import StepItem from './StepItem.vue';

defineProps<{ run: Run | undefined; steps: Pages<RunStep>; hasPrevious: boolean; hasNext: boolean }>();
defineEmits<{ move: [rows: number]; close: [] }>();
</script>

<template>
  <DetailPane noun="Run" :has-previous :has-next @move="$emit('move', $event)" @close="$emit('close')">
    <template #toolbar
      ><code class="run-id muted truncate" dir="auto" title="Its run_id">{{ run?.run_id }}</code></template
    >
    <article v-if="run" :key="run.id" tabindex="0">
      <RunSummary :run />
      <h3>Timeline <span class="muted">from {{ fullTime(run.started_at) }}</span></h3>
      <p v-if="steps.error" class="muted" role="alert">
        Its latest steps did not load. {{ errorMessage(steps.error) }}
        <BaseButton @click="steps.retry">Try again</BaseButton>
      </p>
      <p v-if="steps.hasMore">
        <BaseButton :busy="steps.isLoadingMore" @click="steps.loadMore">Show earlier steps</BaseButton>
      </p>
      <ol v-if="steps.items?.length" aria-label="Steps">
        <StepItem v-for="step in steps.items" :key="step.id" :step :started-at="run.started_at" />
      </ol>
      <p v-else-if="steps.items" class="muted">
        It has no steps. A post with its <code>run_id</code> adds one.
      </p>
      <LoadingState v-else-if="!steps.error" :rows="2" />
    </article>
    <EmptyState v-else-if="hasStatus(steps.error, 404)" :icon="SearchX" title="There is no such run">
      It may have been pruned, or be in a fleet that you do not read.
    </EmptyState>
    <ErrorState
      v-else-if="steps.error"
      title="The run did not load"
      :error="steps.error"
      @retry="steps.retry"
    />
    <LoadingState v-else :rows="4" />
  </DetailPane>
</template>

<style scoped>
.run-id {
  padding: 0 6px;
}

article {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
}

h3 {
  margin-top: 10px;
  padding-top: 18px;
  border-top: 1px solid var(--border);
}

h3 > span {
  margin-left: 4px;
  font-size: var(--text-sm);
  font-weight: 400;
}

ol {
  margin: 0;
  padding: 0;
  list-style: none;
}
</style>
