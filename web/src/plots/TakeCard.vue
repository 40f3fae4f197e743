<script setup lang="ts">
import { api } from '../api/client.ts';
import DurationCard from './DurationCard.vue';
import { type Selection, usePlot } from './use-plot.ts';

const { selection } = defineProps<{ selection: Selection }>();
const plot = usePlot(
  'takes',
  () => selection,
  (query) => api.call('GET /api/v1/plots/takes', { query }),
);
</script>

<template>
  <DurationCard
    title="Time to take"
    label="Times to take an ask"
    counted="Asks taken"
    :plot
    :empty="!plot.data?.count && 'No ask was taken in this time.'"
  />
</template>
