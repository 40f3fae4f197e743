<script setup lang="ts">
import type { WaitsPlot } from '@agent-center/contracts';
import { computed } from 'vue';
import { exact } from '../format/numbers.ts';
import PlotCard from './PlotCard.vue';
import { ESTIMATED_SECONDS } from './scales.ts';
import TimeChart from './TimeChart.vue';
import type { Plot } from './use-plot.ts';

const { plot, counted } = defineProps<{
  title: string;
  plot: Pick<Plot<WaitsPlot>, 'data' | 'error' | 'refetch'>;
  /** The chart's name for screen readers. */
  label: string;
  /** What the plot's count is of. */
  counted: string;
  empty: string | false;
}>();

const figures = computed(() => {
  if (!plot.data?.count) return undefined;
  const { median_seconds, p90_seconds, count } = plot.data;
  return {
    Median: ESTIMATED_SECONDS.format(median_seconds ?? 0),
    '9 in 10 within': ESTIMATED_SECONDS.format(p90_seconds ?? 0),
    [counted]: exact(count),
  };
});
</script>

<template>
  <PlotCard :title :plot :figures :empty>
    <TimeChart
      v-if="plot.data"
      :label
      :over="plot.data"
      :scale="ESTIMATED_SECONDS"
      :series="[
        { name: 'Median', tone: 'accent', of: (point) => point.median_seconds },
        { name: '9 in 10', tone: 'faint', of: (point) => point.p90_seconds },
      ]"
    />
  </PlotCard>
</template>
