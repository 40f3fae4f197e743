<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../api/client.ts';
import { exact } from '../format/numbers.ts';
import BarList from './BarList.vue';
import PlotCard from './PlotCard.vue';
import { ESTIMATED_SECONDS, formatSeconds } from './scales.ts';
import TimeChart from './TimeChart.vue';
import { type Selection, usePlot } from './use-plot.ts';

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'waits',
  () => selection,
  (query) => api.call('GET /api/v1/plots/waits', { query }),
);
const empty = computed(() => !plot.data?.count && 'No ask was archived or resolved in this time.');

const figures = computed(() => {
  if (!plot.data?.count) return undefined;
  const { median_seconds, p90_seconds, count } = plot.data;
  return {
    Median: ESTIMATED_SECONDS.format(median_seconds ?? 0),
    '9 in 10 within': ESTIMATED_SECONDS.format(p90_seconds ?? 0),
    'Asks closed': exact(count),
  };
});
const bars = computed(() =>
  (plot.data?.bins ?? []).map(({ from_seconds: from, count }, index, bins) => {
    const to = bins[index + 1]?.from_seconds;
    if (!to) return { count, name: `Over ${formatSeconds(from)}` };
    return {
      count,
      name: from ? `${formatSeconds(from)} to ${formatSeconds(to)}` : `Under ${formatSeconds(to)}`,
    };
  }),
);
</script>

<template>
  <PlotCard title="How long asks waited" :plot :figures :empty>
    <TimeChart
      v-if="plot.data"
      label="Waits over time"
      :over="plot.data"
      :scale="ESTIMATED_SECONDS"
      :series="[
        { name: 'Median', tone: 'accent', of: (point) => point.median_seconds },
        { name: '9 in 10', tone: 'faint', of: (point) => point.p90_seconds },
      ]"
    />
  </PlotCard>
  <PlotCard title="Asks by their wait" :plot :empty><BarList :bars /></PlotCard>
</template>
