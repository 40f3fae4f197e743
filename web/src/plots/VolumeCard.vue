<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../api/client.ts';
import { exact } from '../format/numbers.ts';
import PlotCard from './PlotCard.vue';
import { COUNT } from './scales.ts';
import TimeChart from './TimeChart.vue';
import { type Selection, usePlot } from './use-plot.ts';

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'volume',
  () => selection,
  (query) => api.call('GET /api/v1/plots/volume', { query }),
);
const total = (of: 'activity' | 'attention'): number =>
  plot.data?.points.reduce((sum, point) => sum + point[of], 0) ?? 0;
const posts = computed(() => total('activity') + total('attention'));
</script>

<template>
  <PlotCard
    title="Volume"
    :plot
    :figures="{ Posts: exact(posts), 'Of those, asks': exact(total('attention')) }"
    :empty="posts === 0 && 'Nothing was posted in this time.'"
  >
    <TimeChart
      v-if="plot.data"
      label="Posts over time"
      :over="plot.data"
      :scale="COUNT"
      stacked
      :series="[
        { name: 'Activity', tone: 'accent', of: (point) => point.activity },
        { name: 'Asks', tone: 'ask', of: (point) => point.attention },
      ]"
    />
  </PlotCard>
</template>
