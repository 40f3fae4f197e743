<script setup lang="ts">
import type { RunStep } from '@agent-center/contracts';
import { Activity, MessageCircleCheck } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { fullTime } from '../format/time.ts';
import MarkdownText from '../inbox/pane/MarkdownText.vue';
import BaseBadge from '../ui/BaseBadge.vue';
import { cardPage } from './links.ts';
import { length, type Status, STATUSES } from './wording.ts';

const { step, startedAt } = defineProps<{ step: RunStep; startedAt: string }>();

const status = computed((): Status => {
  if (step.kind === 'state') return STATUSES[step.state];
  if (step.kind === 'ask_ended') return { label: 'Ask ended', icon: MessageCircleCheck, tone: 'success' };
  return step.category === 'attention'
    ? { ...STATUSES.asking, label: 'Asked' }
    : { label: 'Posted', icon: Activity };
});
const offset = computed(() => {
  const ms = Date.parse(step.at) - Date.parse(startedAt);
  return ms < 1000 ? '0s' : `+${length(ms)}`;
});
const showsBody = shallowRef(false);
</script>

<template>
  <li>
    <component :is="status.icon" class="icon" :class="status.tone" />
    <p class="what">
      <strong>{{ status.label }}</strong>
      {{ ' ' }}
      <bdi v-if="step.kind === 'state'">{{ step.detail }}</bdi>
      <RouterLink v-else :to="cardPage(step.card_id, step.kind === 'post' ? step.card_state : 'archived')">
        <bdi>{{ step.title }}</bdi>
      </RouterLink>
      <BaseBadge v-if="step.kind === 'post' && step.card_state !== 'open'">
        {{ step.card_state === 'archived' ? 'Archived' : 'Snoozed' }}
      </BaseBadge>
    </p>
    <time class="muted numeric" :datetime="step.at" :title="fullTime(step.at)">{{ offset }}</time>
    <details v-if="step.kind === 'post' && step.body" @toggle="showsBody = $event.newState === 'open'">
      <summary class="muted">What it wrote</summary>
      <MarkdownText v-if="showsBody" class="body" :text="step.body" />
    </details>
  </li>
</template>

<style scoped src="../inbox/timeline/timeline-item.css" />
<style scoped>
.icon.accent {
  color: var(--accent-text);
}

.icon.success {
  color: var(--success);
}

.icon.warning {
  color: var(--warning);
}

.icon.danger {
  color: var(--danger);
}

a {
  color: inherit;
  text-decoration-color: var(--border-strong);
}

a:hover {
  text-decoration-color: currentcolor;
}

.badge {
  margin-left: 6px;
}

time,
summary {
  font-size: var(--text-sm);
  white-space: nowrap;
}

details {
  margin-top: -4px;
  grid-column: 2 / -1;
}

summary {
  width: fit-content;
  cursor: pointer;
}

.body {
  margin-top: 4px;
  padding: 8px 10px;
  border: 1px solid var(--border);
  border-radius: var(--radius);
}
</style>
