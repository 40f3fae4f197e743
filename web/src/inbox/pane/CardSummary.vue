<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { ArrowUpRight } from '@lucide/vue';
import { computed } from 'vue';
import { now } from '../../format/time.ts';
import RunLink from '../../runs/RunLink.vue';
import BaseBadge from '../../ui/BaseBadge.vue';
import BaseButton from '../../ui/BaseButton.vue';
import TimeAgo from '../../ui/TimeAgo.vue';
import { filteredBy } from '../address.ts';
import { linkOut, safeLink } from '../links.ts';
import AgentAvatar from '../rows/AgentAvatar.vue';
import CardMarks from '../rows/CardMarks.vue';
import { isWaiting, statusOf, timeOf } from '../rows/status.ts';
import MarkdownText from './MarkdownText.vue';

const { card } = defineProps<{ card: Card }>();

const links = computed(() => {
  const source = card.source_link ? linkOut(card) : undefined;
  const actions = card.actions.filter(({ url }) => safeLink(url));
  return source && !actions.some(({ url }) => url === source.url) ? [source, ...actions] : actions;
});

const status = computed(() => {
  const { text } = timeOf(card, now.value);
  if (card.snoozed_until) return `Snoozed until ${text}`;
  return isWaiting(card) ? `Needs you · waiting ${text}` : statusOf(card);
});
</script>

<template>
  <div class="summary">
    <p class="byline">
      <AgentAvatar :name="card.agent_name" />
      <RouterLink
        class="truncate"
        :to="filteredBy({ agent: card.agent_slug })"
        aria-current-value="false"
        title="Show only this agent's cards"
      >
        <bdi>{{ card.agent_name }}</bdi>
      </RouterLink>
      <TimeAgo class="muted" :time="card.last_seen_at" />
    </p>
    <h2 dir="auto" :class="{ long: card.title.length > 120 }">{{ card.title }}</h2>
    <p class="marks">
      <BaseBadge :tone="isWaiting(card) ? 'accent' : undefined">{{ status }}</BaseBadge>
      <CardMarks :card />
      <RunLink v-if="card.run" :id="card.run" :run-id="card.run_id" />
    </p>
    <slot />
    <MarkdownText v-if="card.body" class="body" :text="card.body" />
    <p v-if="links.length > 0" class="links">
      <BaseButton
        v-for="({ url, label }, index) in links"
        :key="index"
        :href="url"
        :title="url"
        :variant="index === 0 ? 'primary' : 'secondary'"
      >
        <bdi class="truncate">{{ label }}</bdi>
        <ArrowUpRight />
      </BaseButton>
    </p>
  </div>
</template>

<style scoped>
.byline,
.marks,
.links {
  display: flex;
  align-items: center;
  gap: 8px;
}

.byline a {
  color: inherit;
  font-weight: 550;
  text-decoration: none;
}

.byline a:hover {
  text-decoration: underline;
}

.byline time {
  flex: none;
}

h2 {
  margin: 14px 0 10px;
  overflow: clip;
  font-size: var(--text-xl);
  letter-spacing: -0.015em;
  line-height: 1.35;
  overflow-wrap: anywhere;
}

.long {
  font-size: var(--text-lg);
}

.marks {
  flex-wrap: wrap;
  gap: 6px;
}

.body {
  margin-top: 18px;
  font-size: 0.875rem;
}

.links {
  flex-wrap: wrap;
  margin-top: 18px;
}
</style>
