<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { ListChecks } from '@lucide/vue';
import { computed, nextTick, useTemplateRef } from 'vue';
import { useRoute } from 'vue-router';
import { exact } from '../format/numbers.ts';
import { counts, stateCounts } from '../live/feed.ts';
import { useKeys } from '../shell/keys.ts';
import BaseButton from '../ui/BaseButton.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import PageHeader from '../ui/PageHeader.vue';
import { isFiltered, queryOf } from './address.ts';
import { isSplit, useCursor } from './cursor.ts';
import EmptyList from './empty/EmptyList.vue';
import FilterBar from './filters/FilterBar.vue';
import FilterChips from './filters/FilterChips.vue';
import { linkOut } from './links.ts';
import { useCardList } from './list/use-card-list.ts';
import CardPane from './pane/CardPane.vue';
import IdlePane from './pane/IdlePane.vue';
import { useOpenCard } from './pane/use-open-card.ts';
import CardRows from './rows/CardRows.vue';
import HeldBack from './rows/HeldBack.vue';
import { useSelection } from './selection.ts';
import ConfirmDialog from './triage/ConfirmDialog.vue';
import SelectionBar from './triage/SelectionBar.vue';
import SnoozeDialog from './triage/SnoozeDialog.vue';
import { markOpened, undoLast } from './triage/triage.ts';
import { type Choices, choicesFor, useTriage } from './triage/use-triage.ts';
import { totalIn, type View } from './views.ts';

const { view } = defineProps<{ view: View }>();
const route = useRoute();
const grid = useTemplateRef('grid');

const list = useCardList(() => queryOf(view, route.query));
const rows = computed(() => list.value.rows.value);
const filter = computed(() => list.value.query.filter);
const cursor = useCursor(rows);
const selection = useSelection(list);
const openCard = useOpenCard(cursor.openId, list);

const current = computed(() => openCard.card.value ?? rows.value[cursor.index.value]);
const total = computed(() => totalIn(view, counts.value, stateCounts.value));
const { targets, snoozing, confirming, start, proceed } = useTriage({
  rows,
  current,
  total,
  cursor,
  selection,
});

/** How many cards the query has, less those held back, where that is known. */
const matchCount = computed(() => {
  if (list.value.isComplete.value) return rows.value.length;
  return isFiltered(filter.value) || list.value.waiting.value ? undefined : total.value;
});
const headerCount = computed(() => (isFiltered(filter.value) ? matchCount.value : total.value));
const isEmpty = computed(() => rows.value.length === 0 && list.value.isComplete.value);
const hasFailed = computed(() => rows.value.length === 0 && Boolean(list.value.error.value));
const isCovered = computed(() => !isSplit.value && Boolean(cursor.openId.value));

function open(card: Card | undefined): void {
  if (!card) return;
  cursor.open(card.id);
  if (!card.read_at) void markOpened(card);
}

function move(step: number): void {
  cursor.moveBy(step);
  grid.value?.focus();
}

function extend(step: number): void {
  const from = rows.value[cursor.index.value];
  move(step);
  selection.add([from, rows.value[cursor.index.value]].filter((row) => row !== undefined));
}

function close(): void {
  cursor.close();
  void nextTick(() => grid.value?.focus());
}

function followLink(): void {
  const link = current.value && linkOut(current.value);
  if (link) window.open(link.url, '_blank', 'noopener,noreferrer');
}

const act = (choice: keyof Choices) => () => start(choicesFor(targets.value)[choice]);
/** Within the pane, these keys scroll it. */
const unlessReading = (run: (event: KeyboardEvent) => void) => (event: KeyboardEvent) =>
  !(event.target as Element).closest('article') && run(event);

useKeys({
  j: () => move(1),
  k: () => move(-1),
  J: () => extend(1),
  K: () => extend(-1),
  ArrowDown: unlessReading(({ shiftKey }) => (shiftKey ? extend(1) : move(1))),
  ArrowUp: unlessReading(({ shiftKey }) => (shiftKey ? extend(-1) : move(-1))),
  Home: unlessReading(() => move(-Infinity)),
  End: unlessReading(() => move(Infinity)),
  Enter: () => open(current.value),
  Escape: () => (selection.isEmpty.value ? close() : selection.clear()),
  e: act('archive'),
  u: act('read'),
  s: act('snooze'),
  w: act('wake'),
  o: followLink,
  x: () => current.value && cursor.index.value >= 0 && selection.toggle(current.value),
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
          v-if="rows.length > 0"
          variant="ghost"
          :icon="ListChecks"
          label="Select all that match"
          @click="selection.addAll"
        />
      </PageHeader>
      <!-- Both bars have one height, so that selecting a row does not move it. -->
      <FilterBar
        v-show="selection.isEmpty.value"
        class="bar"
        :query="list.query"
        :view
        @done="grid?.focus()"
      />
      <SelectionBar
        v-if="!selection.isEmpty.value"
        class="bar"
        :cards="targets"
        :is-all="Boolean(selection.matching.value) || targets.length === matchCount"
        :total="matchCount"
        @act="start"
        @all="selection.addAll"
        @clear="selection.clear"
      />
      <FilterChips :filter :agent-name="rows[0]?.agent_name" />
      <CardRows ref="grid" :list :view :cursor :selection @open="open" />
      <template v-if="rows.length === 0">
        <ErrorState
          v-if="hasFailed"
          title="The cards did not load"
          :error="list.error.value"
          @retry="list.retry()"
        />
        <EmptyList v-else-if="isEmpty" :view :filter />
        <LoadingState v-else />
      </template>
    </div>

    <CardPane
      v-if="cursor.openId.value"
      class="detail"
      :open="openCard"
      :has-previous="cursor.index.value > 0"
      :has-next="cursor.index.value < rows.length - 1"
      @act="start"
      @move="cursor.moveBy"
      @close="close"
    />
    <IdlePane v-else-if="isSplit && rows.length > 0" class="detail" :icon="view.icon" />

    <SnoozeDialog
      v-if="snoozing"
      @pick="proceed({ ...snoozing, until: $event })"
      @close="snoozing = undefined"
    />
    <ConfirmDialog
      v-if="confirming"
      :action="confirming.action"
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
