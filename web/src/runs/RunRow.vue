<script setup lang="ts">
import type { Run } from '@agent-center/contracts';
import { computed } from 'vue';
import { useRouter } from 'vue-router';
import { compact, pluralize } from '../format/numbers.ts';
import { ago, duration, fullTime } from '../format/time.ts';
import { hereWith } from '../inbox/address.ts';
import AgentAvatar from '../inbox/rows/AgentAvatar.vue';
import BaseBadge from '../ui/BaseBadge.vue';
import { useClock } from './clock.ts';
import RunPlace from './RunPlace.vue';
import { hasPlace, isAsking, lengthOf, nameOf, statusOf } from './wording.ts';

const { run } = defineProps<{
  run: Run;
  isCurrent: boolean;
  /** The run's place fits beside its name, and needs no line of its own. */
  isWide: boolean;
}>();
const emit = defineEmits<{ open: [id: string] }>();
const router = useRouter();

const now = useClock();
const status = computed(() => statusOf(run));
const time = computed(() =>
  run.ended_at ? ago(run.ended_at, now.value) : duration(now.value - Date.parse(run.state_since)),
);
const detail = computed(() => (isAsking(run) ? run.ask?.title : run.detail));
const figures = computed(() => {
  const tokens = (run.input_tokens ?? 0) + (run.output_tokens ?? 0);
  return [
    run.open_asks > 1 && pluralize(run.open_asks, 'open ask'),
    run.ended_at && `ran ${lengthOf(run, now.value)}`,
    tokens > 0 && `${compact(tokens)} tokens`,
  ]
    .filter(Boolean)
    .join(' · ');
});

function open(event: MouseEvent): void {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  emit('open', run.id);
}
</script>

<template>
  <div role="row" class="row" :class="[run.state, { current: isCurrent, wide: isWide }]">
    <AgentAvatar :name="run.agent_name" />
    <div role="gridcell" class="summary">
      <a
        class="title truncate"
        dir="auto"
        tabindex="-1"
        :href="router.resolve(hereWith({ run: run.id })).href"
        @click="open"
      >
        {{ nameOf(run) }}
      </a>
      <span class="status">
        <BaseBadge :tone="status.tone" :icon="status.icon">{{ status.label }}</BaseBadge>
        <time class="numeric" :datetime="run.state_since" :title="`Since ${fullTime(run.state_since)}`">{{
          time
        }}</time>
      </span>
      <p class="details">
        <bdi class="truncate">{{ run.agent_name }}</bdi>
        <span v-if="detail || figures" class="truncate">
          <template v-if="detail">· <bdi class="detail">{{ detail }}</bdi></template>
          <template v-if="figures"> · {{ figures }}</template>
        </span>
      </p>
      <RunPlace v-if="hasPlace(run)" class="where" :run in-row />
    </div>
  </div>
</template>

<style scoped src="../inbox/rows/row.css" />
<style scoped>
.row {
  position: relative;
  align-items: start;
  padding: 0.5rem 14px 0 16px;
}

.avatar {
  margin-top: 6px;
}

.summary {
  display: grid;
  flex: 1;
  grid-template: 'title status' 1.25rem 'details details' 1.25rem 'where where' auto / minmax(0, 1fr) auto;
  align-items: center;
  gap: 1px 10px;
  min-width: 0;
}

.wide .summary {
  grid-template: 'title where status' 1.25rem 'details where status' 1.25rem / minmax(0, 1fr) auto 8.5rem;
  column-gap: 20px;
}

.title {
  grid-area: title;
}

:is(.waiting, .working) .title {
  color: var(--text);
}

.waiting .title {
  font-weight: 580;
}

.status {
  display: flex;
  grid-area: status;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
  font-size: var(--text-sm);
  white-space: nowrap;
}

time {
  min-width: 1.5rem;
  text-align: right;
}

/* A long name gives way, so that it cannot hide what the run asks. */
.details {
  display: grid;
  grid-area: details;
  grid-auto-columns: minmax(0, max-content);
  grid-auto-flow: column;
  gap: 0.25em;
  font-size: var(--text-sm);
}

.waiting .detail {
  color: var(--accent-text);
}

.where {
  grid-area: where;
}

.wide .where {
  max-width: 26rem;
}
</style>
