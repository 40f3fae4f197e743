<script setup lang="ts">
import type { Filter } from '@agent-center/contracts';
import { BellOff, CircleCheck, SearchX } from '@lucide/vue';
import { useMediaQuery } from '@vueuse/core';
import { computed } from 'vue';
import { errorMessage, hasStatus } from '../../api/client.ts';
import DeleteCard from '../../erasing/DeleteCard.vue';
import { may } from '../../session/session.ts';
import BaseButton from '../../ui/BaseButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import ErrorState from '../../ui/ErrorState.vue';
import LoadingState from '../../ui/LoadingState.vue';
import BlockerPane from '../blockers/BlockerPane.vue';
import CardBlocker from '../blockers/CardBlocker.vue';
import type { Summaries } from '../blockers/summaries.ts';
import type { BlockerPage } from '../blockers/use-open-blocker.ts';
import type { Regrouping } from '../blockers/use-regrouping.ts';
import type { Row } from '../list/rows.ts';
import OwnerPanel from '../owners/OwnerPanel.vue';
import type { OwnerOffer } from '../owners/ownership.ts';
import { mayActOn } from '../permissions.ts';
import TimelineSection from '../timeline/TimelineSection.vue';
import { type Command, offersFor, onlyDone, traitsOf } from '../triage/actions.ts';
import TriageButtons from '../triage/TriageButtons.vue';
import type { View } from '../views.ts';
import CardFacts from './CardFacts.vue';
import CardHistory from './CardHistory.vue';
import CardSummary from './CardSummary.vue';
import DetailPane from './DetailPane.vue';
import type { OpenCard } from './use-open-card.ts';

const {
  open,
  view,
  filter,
  blocker = undefined,
} = defineProps<{
  open: OpenCard;
  view: View;
  filter: Filter;
  /** Set if the address names a blocker. */
  blocker?: BlockerPage;
  summaries: Summaries;
  regrouping: Regrouping;
  hasPrevious: boolean;
  hasNext: boolean;
}>();
defineEmits<{
  act: [command: Command, row: Row];
  changeOwner: [offer: OwnerOffer, row: Row];
  mute: [];
  move: [rows: number];
  close: [];
}>();

const { card, detail, error, retry } = open;
const row = computed(() => (blocker?.shows === 'blocker' ? blocker.row : card.value));
const offers = computed(() => {
  if (!row.value) return [];
  const suitable = offersFor(traitsOf([row.value]), view, filter);
  return mayActOn(row.value) ? suitable : onlyDone(suitable);
});
const hasRoomForLabels = useMediaQuery('(min-width: 1200px), (560px <= width < 1040px)');
</script>

<template>
  <DetailPane noun="Card" :has-previous :has-next @move="$emit('move', $event)" @close="$emit('close')">
    <template v-if="row" #toolbar>
      <TriageButtons :offers :labelled="hasRoomForLabels" @act="$emit('act', $event, row)" />
      <BaseButton
        v-if="mayActOn(row)"
        variant="ghost"
        :icon="BellOff"
        label="Mute like this"
        title="Mute like this (M)"
        aria-keyshortcuts="M"
        @click="$emit('mute')"
      />
    </template>
    <article v-if="blocker?.shows === 'blocker'" :key="blocker.row.id" tabindex="0">
      <BlockerPane
        :row="blocker.row"
        :fleet="summaries.fleet"
        @split="regrouping.split(blocker.row)"
        @detach="regrouping.detach"
      >
        <OwnerPanel :row="blocker.row" @act="$emit('changeOwner', $event, blocker.row)" />
      </BlockerPane>
    </article>
    <EmptyState
      v-else-if="blocker?.shows === 'ended'"
      :icon="CircleCheck"
      title="This is no longer a blocker"
    >
      Its asks were resolved, archived, snoozed or moved to another row.
      <template v-if="!blocker.isCleared">If one still waits, it is in Needs you.</template>
    </EmptyState>
    <ErrorState
      v-else-if="blocker?.shows === 'error'"
      title="The blocker did not load"
      :error="blocker.error"
      @retry="blocker.retry"
    />
    <article v-else-if="card" :key="card.id" tabindex="0">
      <p v-if="blocker && !summaries.get(card.cause)" class="last muted">
        This ask is all that is left of the blocker.
      </p>
      <CardSummary :card>
        <OwnerPanel :row="card" @act="$emit('changeOwner', $event, card)" />
      </CardSummary>
      <CardBlocker
        :card
        :blocker="summaries.get(card.cause)"
        @detach="regrouping.detach(card)"
        @attach="regrouping.attach(card)"
      />
      <p v-if="error && !detail" class="failed muted" role="alert">
        Its history and metadata did not load. {{ errorMessage(error) }}
        <BaseButton @click="retry">Try again</BaseButton>
      </p>
      <template v-if="detail || error">
        <TimelineSection :row="card" />
        <CardHistory v-if="detail && detail.occurrences > 1" :detail />
        <CardFacts :card :metadata="detail?.metadata" />
        <DeleteCard v-if="may('fleet_admin', card.fleet)" :card @deleted="$emit('close')" />
      </template>
      <LoadingState v-else class="pending" :rows="2" />
    </article>
    <EmptyState v-else-if="hasStatus(error, 404)" :icon="SearchX" title="There is no such card">
      It may have been pruned or deleted.
    </EmptyState>
    <ErrorState v-else-if="error" title="The card did not load" :error @retry="retry" />
    <LoadingState v-else :rows="4" />
  </DetailPane>
</template>

<style scoped>
article > :deep(section),
.failed {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  margin-top: 22px;
  padding-top: 18px;
  border-top: 1px solid var(--border);
}

.last {
  margin-bottom: 18px;
  padding: 8px 10px;
  border-radius: var(--radius);
  background: var(--surface-hover);
}

.pending {
  margin: 16px -20px 0;
}

.failed {
  justify-items: start;
}
</style>
