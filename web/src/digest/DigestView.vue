<script setup lang="ts">
import type { Period } from '@agent-center/contracts';
import { isEmptyDigest } from '@agent-center/contracts/digest-wording';
import { CalendarRange, Newspaper } from '@lucide/vue';
import { keepPreviousData, useQuery } from '@tanstack/vue-query';
import { computed, shallowRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { api } from '../api/client.ts';
import FleetMenu from '../fleet/FleetMenu.vue';
import StaleNotice from '../fleet/StaleNotice.vue';
import { now } from '../format/time.ts';
import PeriodDialog from '../period/PeriodDialog.vue';
import { usePeriod } from '../period/use-period.ts';
import { describePeriod } from '../period/wording.ts';
import { useQueryParam } from '../shell/query-param.ts';
import BaseButton from '../ui/BaseButton.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import EmptyState from '../ui/EmptyState.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import PageHeader from '../ui/PageHeader.vue';
import PageToolbar from '../ui/PageToolbar.vue';
import DigestFigures from './DigestFigures.vue';
import DigestSections from './DigestSections.vue';
import { type Preset, PRESET_NAMES, presetsAt } from './presets.ts';

const REFRESH_MS = 30_000;

const [route, router] = [useRoute(), useRouter()];
const fleet = useQueryParam('fleet');
const { typed, period } = usePeriod(() => true);
const isCustomising = shallowRef(false);

function choose({ since, until }: Period): void {
  void router.replace({ query: { ...route.query, since, until } });
}

const today = computed(() => new Date(now.value));
const presets = computed(() => presetsAt(today.value));
const isChosen = ({ since, until }: Period): boolean =>
  since === typed.value.since && until === typed.value.until;
const preset = computed({
  get: () => (Object.entries(presets.value).find(([, each]) => isChosen(each))?.[0] ?? '') as Preset,
  set: (name) => choose(presets.value[name]),
});

const query = computed(() => ({ ...period.value, fleet: fleet.value || undefined }));
const {
  data: digest,
  error,
  refetch,
  isPlaceholderData,
} = useQuery({
  queryKey: ['digest', query],
  queryFn: async ({ signal }) => (await api.call('GET /api/v1/digest', { query: query.value, signal })).body,
  placeholderData: keepPreviousData,
  refetchInterval: REFRESH_MS,
});

/** The server fills in a start that the address leaves out. */
const shown = computed(() => ({ ...period.value, since: period.value.since ?? digest.value?.since }));
</script>

<template>
  <PageHeader title="Digest">
    <template v-if="digest" #beside>
      <span class="muted truncate">{{ describePeriod(shown, today) }}</span>
    </template>
  </PageHeader>
  <PageToolbar>
    <ChoiceGroup v-model="preset" chips label="Period" :choices="PRESET_NAMES" />
    <BaseButton :icon="CalendarRange" @click="isCustomising = true">Custom…</BaseButton>
    <FleetMenu v-model="fleet" />
  </PageToolbar>
  <PeriodDialog v-if="isCustomising" :period="shown" @pick="choose" @close="isCustomising = false" />
  <div class="page" tabindex="0" role="group" aria-label="Digest" :aria-busy="isPlaceholderData">
    <template v-if="digest">
      <StaleNotice v-if="error" :error @retry="refetch()" />
      <EmptyState v-if="isEmptyDigest(digest)" :icon="Newspaper" title="Nothing happened, and nothing waits">
        No agent posted in this period, and no run failed. Choose a longer one to look further back.
      </EmptyState>
      <div v-else class="columns">
        <DigestFigures class="wide" :digest />
        <DigestSections :digest />
      </div>
    </template>
    <ErrorState v-else-if="error" :error @retry="refetch()" />
    <LoadingState v-else />
  </div>
</template>

<style scoped src="../ui/column-page.css" />
<style scoped>
.columns {
  gap: 10px;
  padding: 12px 16px;
}
</style>
