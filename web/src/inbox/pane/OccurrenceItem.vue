<script setup lang="ts">
import type { Occurrence } from '@agent-center/contracts';
import { ChevronRight } from '@lucide/vue';
import { ref } from 'vue';
import { exact } from '../../format/numbers.ts';
import { fullTime } from '../../format/time.ts';
import RunLink from '../../runs/RunLink.vue';
import TimeAgo from '../../ui/TimeAgo.vue';
import MarkdownText from './MarkdownText.vue';

defineProps<{ occurrence: Occurrence }>();
const isOpen = ref(false);
</script>

<template>
  <details @toggle="isOpen = $event.newState === 'open'">
    <summary>
      <ChevronRight class="muted" />
      <span class="muted numeric">#{{ exact(occurrence.number) }}</span>
      <bdi class="title" :class="{ truncate: !isOpen }">{{ occurrence.payload_json.title }}</bdi>
      <TimeAgo class="time muted" :time="occurrence.seen_at" />
    </summary>
    <div v-if="isOpen" class="content">
      <MarkdownText v-if="occurrence.payload_json.body" :text="occurrence.payload_json.body" />
      <p class="time muted">
        {{ fullTime(occurrence.seen_at) }} · {{ occurrence.payload_json.priority }} priority
      </p>
      <RunLink v-if="occurrence.run" :id="occurrence.run" :run-id="occurrence.payload_json.run_id" />
    </div>
  </details>
</template>

<style scoped>
summary {
  display: flex;
  align-items: baseline;
  gap: 8px;
  margin-inline: -6px;
  padding: 6px;
  border-radius: var(--radius);
  list-style: none;
  cursor: pointer;
}

summary:hover {
  background: var(--surface-hover);
}

.lucide {
  align-self: start;
  width: 14px;
  height: 1lh;
}

[open] .lucide {
  rotate: 90deg;
}

.title {
  flex: 1;
  color: var(--text-soft);
  overflow-wrap: anywhere;
  text-align: left;
}

.time {
  flex: none;
  font-size: var(--text-sm);
}

.content {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  margin: 2px 0 8px 6px;
  padding-left: 15px;
  border-left: 1px solid var(--border-strong);
}
</style>
