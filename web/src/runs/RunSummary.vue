<script setup lang="ts">
import type { Run } from '@agent-center/contracts';
import { ArrowUpRight } from '@lucide/vue';
import { computed } from 'vue';
import { exact } from '../format/numbers.ts';
import { fullTime } from '../format/time.ts';
import { hereWith } from '../inbox/address.ts';
import { safeLink } from '../inbox/links.ts';
import AgentAvatar from '../inbox/rows/AgentAvatar.vue';
import BaseBadge from '../ui/BaseBadge.vue';
import BaseButton from '../ui/BaseButton.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import { useClock } from './clock.ts';
import { cardPage } from './links.ts';
import RunPlace from './RunPlace.vue';
import { hasPlace, lengthOf, nameOf, statusOf } from './wording.ts';

const { run } = defineProps<{ run: Run }>();

const now = useClock();
const status = computed(() => statusOf(run));
const hasFinished = computed(() => run.state === 'done' || run.state === 'failed');
const link = computed(() => safeLink(run.link));
const hostOf = (url: string): string => new URL(url).host;
</script>

<template>
  <div class="summary">
    <p class="line">
      <AgentAvatar :name="run.agent_name" />
      <RouterLink
        class="agent plain truncate"
        :to="hereWith({ agent: run.agent_slug, run: undefined })"
        aria-current-value="false"
        title="Show only this agent's runs"
      >
        <bdi>{{ run.agent_name }}</bdi>
      </RouterLink>
      <bdi class="muted truncate">{{ run.fleet }}</bdi>
    </p>
    <h2 dir="auto" :class="{ long: nameOf(run).length > 120 }">{{ nameOf(run) }}</h2>
    <p class="state">
      <BaseBadge :tone="status.tone" :icon="status.icon">{{ status.label }}</BaseBadge>
      <bdi v-if="run.detail">{{ run.detail }}</bdi>
    </p>
    <p v-if="run.state === 'lost'" class="muted">
      It went quiet past its deadline. Its next post or report brings it back.
    </p>
    <RunPlace v-if="hasPlace(run)" :run />
    <div v-if="run.ask" class="ask">
      <p>
        <bdi>{{ run.ask.title }}</bdi>
        <span v-if="run.open_asks > 1" class="more">and {{ exact(run.open_asks - 1) }} more</span>
      </p>
      <BaseButton variant="primary" :to="cardPage(run.ask.id, 'open')">Go to the ask</BaseButton>
    </div>
    <dl class="numeric">
      <div>
        <dt>{{ run.ended_at ? 'Ran for' : 'Running for' }}</dt>
        <dd :title="`Started ${fullTime(run.started_at)}`">{{ lengthOf(run, now) }}</dd>
      </div>
      <div>
        <dt>{{ hasFinished ? 'Ended' : 'Last heard' }}</dt>
        <dd><TimeAgo :time="hasFinished ? run.state_since : run.last_seen_at" /></dd>
      </div>
      <div v-if="run.input_tokens !== null">
        <dt>Input tokens</dt>
        <dd>{{ exact(run.input_tokens) }}</dd>
      </div>
      <div v-if="run.output_tokens !== null">
        <dt>Output tokens</dt>
        <dd>{{ exact(run.output_tokens) }}</dd>
      </div>
    </dl>
    <p v-if="link">
      <BaseButton :href="link" :title="link"
        ><span class="truncate">Open in {{ hostOf(link) }}</span><ArrowUpRight
      /></BaseButton>
    </p>
  </div>
</template>

<style scoped>
.summary {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  overflow-wrap: anywhere;
}

.line,
.ask {
  display: flex;
  align-items: center;
  gap: 8px;
}

.agent {
  font-weight: 550;
}

h2 {
  overflow: clip;
  font-size: var(--text-xl);
  letter-spacing: -0.015em;
  line-height: 1.35;
}

.long {
  font-size: var(--text-lg);
}

.state > .badge {
  margin-right: 8px;
  vertical-align: -1px;
}

.ask {
  flex-wrap: wrap;
  justify-content: space-between;
  padding: 10px 12px;
  border-radius: var(--radius-lg);
  background: var(--accent-soft);
  font-weight: 550;
}

.more {
  margin-left: 4px;
  color: var(--text-soft);
  font-weight: 400;
}

dl {
  display: flex;
  flex-wrap: wrap;
  gap: 10px 32px;
  margin-top: 4px;
}

dt {
  color: var(--text-muted);
  font-size: var(--text-sm);
}

dd {
  font-size: var(--text-lg);
  font-weight: 550;
}
</style>
