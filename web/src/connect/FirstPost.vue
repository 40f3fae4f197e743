<script setup lang="ts">
import type { Agent, Card, Run } from '@agent-center/contracts';
import { isRaisedByServer } from '@agent-center/contracts/card-state';
import { useQuery } from '@tanstack/vue-query';
import { computed, useTemplateRef, watch } from 'vue';
import { api } from '../api/client.ts';
import { queryClient } from '../api/queries.ts';
import { onFeedUpdate } from '../live/feed.ts';
import { runPage } from '../runs/links.ts';
import { nameOf } from '../runs/wording.ts';
import BaseButton from '../ui/BaseButton.vue';
import { connecting } from './connecting.ts';

const { agent } = defineProps<{ agent: Agent }>();
const emit = defineEmits<{ arrive: [] }>();

/** Enough to reach past the alarms that were raised after a first post. */
const NEWEST_CARDS = 20;

/**
 * Looks for a card that the agent fired after setup began. An agent whose token was rotated also has older cards,
 * and perhaps alarms for its silence.
 */
function detectFirstPost(cards: readonly Card[]): Card | null {
  const card = cards.find(
    ({ agent_id, type, last_seen_at }) =>
      agent_id === agent.id && !isRaisedByServer(type) && last_seen_at > (agent.last_seen_at ?? ''),
  );
  return card ?? null;
}

// The stream normally delivers the card at once. Polling covers a stream that was reset or is delayed.
const queryKey = ['first-post', agent.id];
const { data: first } = useQuery({
  queryKey,
  queryFn: async () =>
    detectFirstPost(
      (await api.call('GET /api/v1/notifications', { query: { agent: agent.slug, limit: NEWEST_CARDS } }))
        .body.items,
    ),
  enabled: ({ state }) => !state.data,
  refetchInterval: 5000,
  gcTime: 0,
});

// An agent that only sends traces, and never fails, has runs and no card.
const { data: run, refetch: lookForRun } = useQuery({
  queryKey: ['first-run', agent.id],
  async queryFn(): Promise<Run | null> {
    const { body } = await api.call('GET /api/v1/runs', { query: { agent: agent.slug, order: 'recent' } });
    return body.items.find(({ last_seen_at }) => last_seen_at > (agent.last_seen_at ?? '')) ?? null;
  },
  enabled: ({ state }) => !state.data,
  refetchInterval: 5000,
  gcTime: 0,
});

const hasArrived = computed(() => Boolean(first.value ?? run.value));
watch(hasArrived, () => emit('arrive'));

onFeedUpdate(({ cards, runsChanged }) => {
  if (runsChanged && !run.value) void lookForRun({ cancelRefetch: false });
  const card = !first.value && detectFirstPost(cards);
  if (card) queryClient.setQueryData(queryKey, card);
});

const actions = useTemplateRef('actions');
watch(actions, (shown) => shown?.scrollIntoView({ block: 'center' }));
</script>

<template>
  <p role="status" :class="hasArrived ? 'arrived' : 'waiting muted'">
    <template v-if="first"
      ><bdi>{{ agent.name }}</bdi> is connected. It posted “<bdi>{{ first.title }}</bdi>”.</template
    >
    <template v-else-if="run"
      ><bdi>{{ agent.name }}</bdi> is connected. It reported the run “<bdi>{{ nameOf(run) }}</bdi>”.</template
    >
    <span v-else>Waiting for <bdi>{{ agent.name }}</bdi> to post…</span>
  </p>
  <div v-if="hasArrived" ref="actions" class="actions">
    <BaseButton v-if="first" variant="primary" :to="{ path: '/all', query: { card: first.id } }"
      >See it in the feed</BaseButton
    >
    <BaseButton v-if="run" :variant="first ? 'secondary' : 'primary'" :to="runPage(run.id)"
      >See its run</BaseButton
    >
    <BaseButton @click="connecting = undefined">Connect another</BaseButton>
  </div>
</template>

<style scoped>
.arrived {
  padding: 10px 12px;
  border-radius: var(--radius-lg);
  background: var(--success-soft);
  color: var(--success);
}
.waiting,
.actions {
  display: flex;
  align-items: center;
  gap: 8px;
}
.actions {
  flex-wrap: wrap;
}
.waiting::before {
  content: '';
  flex: none;
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--accent);
  animation: pulse 900ms ease-in-out infinite alternate;
}
@keyframes pulse {
  to {
    opacity: 0.25;
  }
}
</style>
