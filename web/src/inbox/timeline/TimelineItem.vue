<script setup lang="ts">
import type { Card, TimelineEntry } from '@agent-center/contracts';
import { byAgent } from '@agent-center/contracts/lifecycle';
import { actorNameOf, wordingOf } from '@agent-center/contracts/timeline-wording';
import { computed } from 'vue';
import { exact } from '../../format/numbers.ts';
import { shortTime } from '../../format/time.ts';
import TimeAgo from '../../ui/TimeAgo.vue';
import MarkdownText from '../pane/MarkdownText.vue';
import { ICONS } from './icons.ts';

const { entry, card = undefined } = defineProps<{ entry: TimelineEntry; card?: Card }>();

/** An entry has its agent's slug, which says little once the agent has been renamed. */
const nameOf = (by: string): string =>
  card && by === byAgent(card.agent_slug) ? card.agent_name : actorNameOf(by);

/** The marks isolate a name, so that one written from right to left cannot reorder the sentence. */
const name = (by: string): string => `\u2068${nameOf(by)}\u2069`;
const wording = computed(() => wordingOf(entry, { name, time: shortTime, count: exact }));
</script>

<template>
  <li :class="entry.kind">
    <component :is="ICONS[entry.kind]" class="icon" />
    <p class="what">
      <strong v-if="wording.actor" :title="entry.by ?? undefined">{{ wording.actor }}</strong>
      {{ wording.text }}
      <span v-if="entry.kind === 'fired' && entry.count > 1" class="muted"
        >· latest <TimeAgo :time="entry.last_at"
      /></span>
    </p>
    <TimeAgo class="when muted" :time="entry.at" />
    <MarkdownText v-if="entry.kind === 'note'" class="text" :text="entry.text" />
  </li>
</template>

<style scoped src="./timeline-item.css" />
<style scoped>
.resolved .icon {
  color: var(--success);
}

.escalated .icon {
  color: var(--warning);
}

.ping_failed .icon {
  color: var(--danger);
}

.when {
  font-size: var(--text-sm);
  white-space: nowrap;
}

.text {
  grid-column: 2 / -1;
  padding: 8px 10px;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--surface-sunken);
}
</style>
