<script setup lang="ts">
import type { Range } from '@agent-center/contracts';
import { computed } from 'vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import FleetMenu from '../fleet/FleetMenu.vue';
import { useQueryParam } from '../shell/query-param.ts';
import { readsAllFleets } from '../session/session.ts';
import PageHeader from '../ui/PageHeader.vue';
import PageToolbar from '../ui/PageToolbar.vue';
import EscalationCard from './EscalationCard.vue';
import NoisiestCards from './NoisiestCards.vue';
import PipelineCards from './PipelineCards.vue';
import TakeCard from './TakeCard.vue';
import VolumeCard from './VolumeCard.vue';
import WaitCards from './WaitCards.vue';

const RANGES: Record<Range, string> = { '1h': 'Hour', '24h': 'Day', '7d': 'Week', '30d': 'Month' };

const [range, fleet] = [useQueryParam<Range>('range', ['24h', '1h', '7d', '30d']), useQueryParam('fleet')];
const selection = computed(() => ({ range: range.value, fleet: fleet.value || undefined }));
</script>

<template>
  <PageHeader title="Plots" />
  <PageToolbar>
    <ChoiceGroup v-model="range" label="The last" :choices="RANGES" />
    <FleetMenu v-model="fleet" />
  </PageToolbar>
  <div class="page" tabindex="0" role="group" aria-label="Plots">
    <div class="columns">
      <VolumeCard class="wide" :selection />
      <WaitCards :selection />
      <TakeCard :selection />
      <EscalationCard :selection />
      <NoisiestCards :selection />
      <PipelineCards v-if="readsAllFleets" :range />
    </div>
  </div>
</template>

<style scoped src="../ui/column-page.css" />
<style scoped>
.columns {
  gap: 12px;
  padding: 16px;
}
</style>
