<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../api/client.ts';
import { exact } from '../format/numbers.ts';
import PlotCard from './PlotCard.vue';
import { COUNT } from './scales.ts';
import TimeChart from './TimeChart.vue';
import { type Selection, usePlot } from './use-plot.ts';

const PERCENT = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 2 });

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'escalations',
  () => selection,
  (query) => api.call('GET /api/v1/plots/escalations', { query }),
);

const figures = computed(() => {
  if (!plot.data?.asks) return undefined;
  const { asks, escalated } = plot.data;
  return { Share: PERCENT.format(escalated / asks), Escalated: exact(escalated), 'New asks': exact(asks) };
});
</script>

<template>
  <PlotCard
    title="How often asks escalated"
    :plot
    :figures
    :empty="!plot.data?.asks && 'No ask was opened in this time.'"
  >
    <TimeChart
      v-if="plot.data"
      label="Escalated asks over time"
      :over="plot.data"
      :scale="COUNT"
      :series="[
        { name: 'Escalated', tone: 'ask', of: (point) => point.escalated },
        { name: 'New asks', tone: 'faint', of: (point) => point.asks },
      ]"
    />
  </PlotCard>
</template>
