<script setup lang="ts">
import { computed } from 'vue';
import { api } from '../api/client.ts';
import BarList from './BarList.vue';
import DurationCard from './DurationCard.vue';
import PlotCard from './PlotCard.vue';
import { formatSeconds } from './scales.ts';
import { type Selection, usePlot } from './use-plot.ts';

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'waits',
  () => selection,
  (query) => api.call('GET /api/v1/plots/waits', { query }),
);
const empty = computed(() => !plot.data?.count && 'No ask was archived or resolved in this time.');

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
  <DurationCard title="How long asks waited" label="Waits over time" counted="Asks closed" :plot :empty />
  <PlotCard title="Asks by their wait" :plot :empty><BarList :bars /></PlotCard>
</template>
