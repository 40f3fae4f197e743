<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../api/client.ts';
import BarList from './BarList.vue';
import PlotCard from './PlotCard.vue';
import { type Selection, usePlot } from './use-plot.ts';

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'noisiest',
  () => selection,
  (query) => api.call('GET /api/v1/plots/noisiest', { query }),
);

const agents = computed(() =>
  (plot.data?.agents ?? []).map(({ agent_name, agent_slug, fleet, posts }) => ({
    name: agent_name,
    detail: fleet,
    count: posts,
    to: { path: '/all', query: { agent: agent_slug } },
  })),
);
const groups = computed(() =>
  (plot.data?.groups ?? []).map(({ title, agent_name, card_id, repeats }) => ({
    name: title,
    detail: agent_name,
    count: repeats,
    to: { path: '/all', query: { card: card_id } },
  })),
);
</script>

<template>
  <PlotCard
    title="Noisiest agents, by posts"
    :plot
    :empty="agents.length === 0 && 'No agent posted in this time.'"
    ><BarList :bars="agents"
  /></PlotCard>
  <PlotCard
    title="Noisiest groups, by repeats"
    :plot
    :empty="groups.length === 0 && 'Nothing fired again in this time.'"
    ><BarList :bars="groups"
  /></PlotCard>
</template>
