<script setup lang="ts">
import { Eye, ListChecks } from '@lucide/vue';
import { computed, nextTick, shallowRef, useTemplateRef, watch } from 'vue';
import { useRoute } from 'vue-router';
import { runAction } from '../api/actions.ts';
import { exact } from '../format/numbers.ts';
import { counts, stateCounts } from '../live/feed.ts';
import { usePeriod } from '../period/use-period.ts';
import RuleDialog from '../rules/RuleDialog.vue';
import { may } from '../session/session.ts';
import { dismissNew, markAllSeen } from '../session/use-new-mark.ts';
import { type Keys, useKeys } from '../shell/keys.ts';
import BaseButton from '../ui/BaseButton.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import PageHeader from '../ui/PageHeader.vue';
import { chosenIn, isFiltered, queryOf } from './address.ts';
import { useFoldedList } from './blockers/use-folded-list.ts';
import { useOpenBlocker } from './blockers/use-open-blocker.ts';
import { useRegrouping } from './blockers/use-regrouping.ts';
import { causesOf, useLiveSummaries } from './blockers/use-summaries.ts';
import { isSplit, useCursor } from './cursor.ts';
import EmptyList from './empty/EmptyList.vue';
import FilterBar from './filters/FilterBar.vue';
import FilterChips from './filters/FilterChips.vue';
import { linkOut } from './links.ts';
import { foldsBlockers } from './list/query.ts';
import { cardsOf, countCards, holds, isBlockerRow, type Row } from './list/rows.ts';
import AssignDialog from './owners/AssignDialog.vue';
import TakeOverDialog from './owners/TakeOverDialog.vue';
import { useMineCount } from './owners/use-mine-count.ts';
import { useOwners } from './owners/use-owners.ts';
import CardPane from './pane/CardPane.vue';
import IdlePane from './pane/IdlePane.vue';
import { useOpenCard } from './pane/use-open-card.ts';
import { mayActOn, respondsWhereverReads } from './permissions.ts';
import CardRows from './rows/CardRows.vue';
import HeldBack from './rows/HeldBack.vue';
import { hasLeft } from './rows/status.ts';
import { showsAll, useSelection } from './selection.ts';
import ConfirmDialog from './triage/ConfirmDialog.vue';
import SelectionBar from './triage/SelectionBar.vue';
import SnoozeDialog from './triage/SnoozeDialog.vue';
import { remember, undoLast } from './triage/undo-steps.ts';
import { useMute } from './triage/use-mute.ts';
import { useTriage } from './triage/use-triage.ts';
import { useMoves } from './use-moves.ts';
import { rowsIn, totalIn, type View } from './views.ts';

const { view } = defineProps<{ view: View }>();
const route = useRoute();
const grid = useTemplateRef('grid');

// A period that moves on makes a new list, which must not happen under someone who is working through this one.
const { typed: typedPeriod, period } = usePeriod(
  (): boolean => !list.value.isHeld && selection.isEmpty.value && !cursor.openId.value,
);
const folded = useFoldedList(() => queryOf(view, route.query, period.value));
const { list, summaries, rows } = folded;
const filter = computed(() => list.value.query.filter);
const chosen = computed(() => chosenIn(view, filter.value));
const cursor = useCursor(rows, 'card', holds);
const selection = useSelection(list, rows);
const regrouping = useRegrouping(folded, cursor, selection);
const { cause: openCause, page: blocker } = useOpenBlocker(cursor, folded);
const openCard = useOpenCard(
  computed(() => {
    if (!blocker.value) return cursor.openId.value;
    return blocker.value.shows === 'last-ask' ? blocker.value.id : undefined;
  }),
  list,
);
useLiveSummaries(summaries, () => {
  const inPane = openCause.value ?? openCard.card.value?.cause;
  const listed = foldsBlockers(list.value.query) ? causesOf(list.value.rows.value) : [];
  return inPane ? [inPane, ...listed] : listed;
});

const current = computed((): Row | undefined =>
  blocker.value?.shows === 'blocker'
    ? blocker.value.row
    : (openCard.card.value ?? rows.value[cursor.index.value]),
);
const { muting, muteLikeThis } = useMute(current, () => filter.value.fleet);
const total = computed(() =>
  filter.value.state ? undefined : totalIn(view, counts.value, stateCounts.value),
);
const triage = useTriage({
  ...folded,
  current,
  total,
  view: () => view,
  cursor,
  selection,
});
const { offers, snoozing, confirming, start, proceed, markRead } = triage;
const owners = useOwners(triage);
const { asking } = owners;
const { keys: moveKeys, isSeekingEnd } = useMoves(folded, cursor, selection, () => grid.value?.focus());

/** How many of the query's cards the person may change, less those held back, where that is known. */
const matchCount = computed(() => {
  if (showsAll(list.value)) return countCards(rows.value.filter(mayActOn));
  const isTotal =
    !isFiltered(chosen.value) && !view.owner && !list.value.waiting.value && respondsWhereverReads();
  return isTotal ? total.value : undefined;
});
/** The loaded rows that `matchCount` takes in. The server's total leaves out a card as soon as it has left. */
const countedRows = computed(() =>
  rows.value.filter(
    (row) => mayActOn(row) && (showsAll(list.value) || isBlockerRow(row) || !hasLeft(row, filter.value)),
  ),
);
const mine = useMineCount();
const headerCount = computed(() => {
  if (!isFiltered(chosen.value)) return rowsIn(view, counts.value, stateCounts.value, mine.value);
  return list.value.isComplete.value ? rows.value.length : undefined;
});
const isEmpty = computed(() => rows.value.length === 0 && list.value.isComplete.value);
const hasFailed = computed(() => rows.value.length === 0 && Boolean(list.value.error.value));
const isCovered = computed(() => !isSplit.value && Boolean(cursor.openId.value));

function open(row: Row | undefined): void {
  if (!row) return;
  cursor.open(row.id);
  dismissNew(cardsOf([row]));
  markRead(row);
}

function seeAll(): void {
  grid.value?.focus();
  void runAction('mark everything as seen', 'seen', markAllSeen);
}

/** The filter bar is in use, and has the place of the selection's bar meanwhile. */
const isFinding = shallowRef(false);
const showsSelection = computed(() => !selection.isEmpty.value && !isFinding.value);
watch(selection.rows, () => (isFinding.value &&= selection.isEmpty.value));

function revealFilterBar(): void {
  isFinding.value = true;
  if (isCovered.value) cursor.close();
}

function close(): void {
  cursor.close();
  void nextTick(() => grid.value?.focus());
}

function followLink(): void {
  const link = current.value && !isBlockerRow(current.value) && linkOut(current.value);
  if (link) window.open(link.url, '_blank', 'noopener,noreferrer');
}

/** While `End` is loading, the cursor is not yet on the row that the person means. */
const unlessSeeking = (rowKeys: Keys): Keys =>
  Object.fromEntries(
    Object.entries(rowKeys).map(([key, run]) => [key, (event) => isSeekingEnd.value || run(event)]),
  );

useKeys(moveKeys);
useKeys({
  ...unlessSeeking({
    ...triage.keys,
    ...owners.keys,
    Enter: () => open(current.value),
    m: muteLikeThis,
    o: followLink,
    x: () =>
      current.value &&
      cursor.index.value >= 0 &&
      selection.toggle(rows.value[cursor.index.value] ?? current.value),
  }),
  Escape: () => (selection.isEmpty.value ? close() : selection.clear()),
  g: regrouping.merge,
  a: selection.addAll,
  z: undoLast,
  '.': () => grid.value?.catchUp(),
});
</script>

<template>
  <div class="inbox" :class="{ split: isSplit && (!(isEmpty || hasFailed) || cursor.openId.value) }">
    <div class="list" :inert="isCovered">
      <PageHeader :title="view.title">
        <template #beside>
          <span v-if="headerCount" class="muted numeric">{{ exact(headerCount) }}</span>
          <HeldBack :list @show="grid?.catchUp()" />
        </template>
        <BaseButton
          class="see-all"
          variant="ghost"
          :icon="Eye"
          label="Clear all my New marks"
          @click="seeAll"
        />
        <BaseButton
          v-if="rows.length > 0 && may('responder', filter.fleet)"
          variant="ghost"
          :icon="ListChecks"
          label="Select all that match"
          @click="selection.addAll"
        />
      </PageHeader>
      <!-- Both bars have one height, so that selecting a row does not move it. -->
      <FilterBar
        v-show="!showsSelection"
        class="bar"
        :query="list.query"
        :period="typedPeriod"
        :view
        @needed="revealFilterBar"
        @done="grid?.focus()"
      />
      <SelectionBar
        v-if="showsSelection"
        class="bar"
        :selection
        :total="matchCount"
        :counted="countedRows"
        :offers
        :owner-offers="owners.offers.value"
        :can-merge="regrouping.canMerge.value"
        @merge="regrouping.merge"
        @act="start"
        @change-owner="owners.start"
      />
      <FilterChips :filter="chosen" :period="typedPeriod" :agent-name="list.rows.value[0]?.agent_name" />
      <CardRows
        ref="grid"
        :list
        :rows
        :view
        :cursor
        :selection
        :is-seeking-end
        @open="open"
        @focusin="isFinding = false"
      />
      <template v-if="rows.length === 0">
        <ErrorState
          v-if="hasFailed"
          title="The cards did not load"
          :error="list.error.value"
          @retry="list.retry()"
        />
        <EmptyList v-else-if="isEmpty" :view :filter="chosen" />
        <LoadingState v-else />
      </template>
    </div>

    <CardPane
      v-if="cursor.openId.value"
      class="detail"
      :open="openCard"
      :view
      :filter
      :blocker
      :summaries
      :regrouping
      :has-previous="cursor.index.value > 0"
      :has-next="cursor.index.value < rows.length - 1"
      @act="start"
      @change-owner="owners.start"
      @mute="muteLikeThis"
      @move="cursor.moveBy"
      @close="close"
    />
    <IdlePane v-else-if="isSplit && rows.length > 0" class="detail" :view />

    <RuleDialog v-if="muting" :like="muting" :offer-undo="remember" @close="muting = undefined" />
    <SnoozeDialog
      v-if="snoozing"
      @pick="proceed({ ...snoozing, until: $event })"
      @close="snoozing = undefined"
    />
    <AssignDialog
      v-if="asking?.action === 'assign'"
      :request="asking"
      @pick="owners.answer"
      @close="asking = undefined"
    />
    <TakeOverDialog
      v-else-if="asking"
      :request="asking"
      @confirm="owners.answer()"
      @close="asking = undefined"
    />
    <ConfirmDialog
      v-if="confirming"
      :request="confirming"
      @confirm="proceed(confirming, true)"
      @close="confirming = undefined"
    />
  </div>
</template>

<style scoped>
.inbox {
  display: grid;
  flex: 1;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  min-height: 0;
}

.list,
.detail {
  grid-area: 1 / 1;
  isolation: isolate;
}

.list {
  display: flex;
  flex-direction: column;
}

.list[inert] {
  visibility: hidden;
}

.list:not(:has(.new)) .see-all {
  display: none;
}

.split {
  grid-template-columns: clamp(380px, 44%, 640px) minmax(0, 1fr);
}

.split .detail {
  grid-column: 2;
  border-left: 1px solid var(--border);
}

.bar {
  flex: none;
  height: var(--header-height);
  border-bottom: 1px solid var(--border);
}
</style>
