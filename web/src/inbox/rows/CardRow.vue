<script setup lang="ts">
import { stateOf } from '@agent-center/contracts/card-state';
import { ArrowUpRight, Users } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { useRouter } from 'vue-router';
import { compact, pluralize } from '../../format/numbers.ts';
import { now } from '../../format/time.ts';
import { useNewMark } from '../../session/use-new-mark.ts';
import BaseBadge from '../../ui/BaseBadge.vue';
import { hereWith } from '../address.ts';
import BlockerFigures from '../blockers/BlockerFigures.vue';
import { linkOut } from '../links.ts';
import type { Query } from '../list/query.ts';
import { cardsOf, isBlockerRow, isRead, type Row } from '../list/rows.ts';
import { mayActOn } from '../permissions.ts';
import type { View } from '../views.ts';
import AgentAvatar from './AgentAvatar.vue';
import CardMarks from './CardMarks.vue';
import { hasLeft, isWaiting, statusOf, timeOf, waitOf } from './status.ts';
import TeamMarks from './TeamMarks.vue';

const { card, view, query } = defineProps<{
  card: Row;
  view: View;
  query: Query;
  isCurrent: boolean;
  isSelected: boolean;
  /** Some row is selected, so every row shows its box. */
  isSelecting: boolean;
}>();
const emit = defineEmits<{ open: [card: Row]; toggle: [card: Row, asRange: boolean] }>();
const router = useRouter();

/** It is archived or snoozed, in a list that spans states. */
const isPutAway = computed(
  () => Boolean(query.filter.state) && !isBlockerRow(card) && stateOf(card) !== 'open',
);
// What is archived or snoozed asks for nobody's attention, so it is never marked.
const isNew = useNewMark(useTemplateRef('row'), () =>
  view.state === 'open' && !isPutAway.value ? cardsOf([card]) : [],
);
const link = computed(() => (isBlockerRow(card) ? undefined : linkOut(card)));
const time = computed(() =>
  isBlockerRow(card) ? waitOf(card.waiting_since, now.value) : timeOf(card, now.value, query.order),
);
const isSelectable = computed(() => mayActOn(card));
const isGone = computed(() => (isBlockerRow(card) ? card.cards === 0 : hasLeft(card, query.filter)));

function open(event: MouseEvent): void {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.shiftKey && isSelectable.value) emit('toggle', card, true);
  else emit('open', card);
}
</script>

<template>
  <div
    ref="row"
    role="row"
    class="row"
    :class="{
      unread: !isRead(card),
      current: isCurrent,
      selecting: isSelecting && isSelectable,
      left: isGone,
    }"
    :aria-selected="isSelectable ? isSelected : undefined"
  >
    <div role="gridcell" class="pick">
      <AgentAvatar v-if="isBlockerRow(card)" :name="card.cause" :icon="Users" />
      <AgentAvatar v-else :name="card.agent_name" />
      <label v-if="isSelectable">
        <input
          type="checkbox"
          tabindex="-1"
          aria-label="Select"
          :checked="isSelected"
          @click="emit('toggle', card, $event.shiftKey)"
        />
      </label>
    </div>
    <div role="gridcell" class="summary">
      <div class="line">
        <span v-if="!isRead(card)" class="visually-hidden">Unread</span>
        <a
          class="title truncate"
          dir="auto"
          tabindex="-1"
          :href="router.resolve(hereWith({ card: card.id })).href"
          @click="open"
        >
          {{ card.title }}
        </a>
        <span v-if="isNew" class="new" title="It has fired since you last looked, whoever else has read it"
          >New<span class="visually-hidden"> to you</span></span
        >
        <time class="time numeric" :datetime="time.time" :title="time.hint"
          ><span v-if="time.prefix" class="prefix">{{ `${time.prefix} ` }}</span>{{ time.text }}</time
        >
      </div>
      <div class="line details">
        <span v-if="isBlockerRow(card)" class="line start"><BlockerFigures :row="card" /></span>
        <span v-else class="line start">
          <bdi class="agent truncate">{{ card.agent_name }}</bdi>
          <BaseBadge v-if="isGone || isPutAway">{{ statusOf(card) }}</BaseBadge>
          <BaseBadge v-else-if="!view.category && isWaiting(card)" tone="accent">Ask</BaseBadge>
          <CardMarks :card />
        </span>
        <span class="end">
          <TeamMarks :row="card" />
          <span
            v-if="!isBlockerRow(card) && card.occurrences > 1"
            class="count numeric"
            :title="`Fired ${pluralize(card.occurrences, 'time')}`"
          >
            ×{{ compact(card.occurrences) }}
          </span>
          <a
            v-if="link"
            class="out"
            tabindex="-1"
            :href="link.url"
            target="_blank"
            rel="noopener noreferrer"
            :aria-label="link.label"
            :title="link.label"
          >
            <ArrowUpRight />
          </a>
        </span>
      </div>
    </div>
  </div>
</template>

<style scoped src="./row.css" />
<style scoped>
.row {
  align-items: center;
  padding: 0 14px 0 18px;
}

.unread::before {
  content: '';
  position: absolute;
  left: 7px;
  width: 6px;
  height: 6px;
  border-radius: 50%;
  background: var(--accent);
}

.pick {
  position: relative;
  z-index: 1;
}

.pick label {
  position: absolute;
  inset: -12px -6px -12px -12px;
  display: grid;
  place-items: center;
  padding-left: 6px;
  opacity: 0;
  cursor: pointer;
}

.pick input {
  width: 15px;
  height: 15px;
  margin: 0;
  cursor: inherit;
}

.selecting .pick label {
  opacity: 1;
}

.selecting .avatar {
  visibility: hidden;
}

@media (hover: hover) {
  .pick:hover label {
    opacity: 1;
  }

  .pick:hover:has(label) .avatar {
    visibility: hidden;
  }
}

.row[aria-selected='true'] {
  background: var(--accent-soft);
}

.summary {
  container-type: inline-size;
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 1px;
}

.line {
  display: flex;
  align-items: center;
  gap: 6px;
  height: 1.25rem;
}

.title {
  flex: 1;
}

.unread .title {
  color: var(--text);
  font-weight: 580;
}

.left .title {
  color: var(--text-muted);
  text-decoration: line-through;
}

.new {
  padding: 0 5px;
  border-radius: var(--radius-sm);
  background: var(--accent);
  color: var(--on-accent);
  font-size: var(--text-xs);
  font-weight: 600;
  line-height: 16px;
}

.time,
.details {
  font-size: var(--text-sm);
  white-space: nowrap;
}

.time {
  padding-left: 6px;
}

@media (width < 480px) {
  .prefix {
    display: none;
  }
}

/* A badge that does not fit wraps out of sight, rather than being cut in two or pushing the owner out. */
.start {
  flex: 1;
  flex-wrap: wrap;
  gap: 1.25rem 6px;
  min-width: 0;
  overflow: hidden;
}

.agent {
  flex: 1 1 2rem;
  max-width: max-content;
  line-height: 1.25rem;
}

.end {
  display: flex;
  align-items: center;
  gap: 6px;
}

.count {
  color: var(--text-soft);
  font-weight: 550;
}

.out {
  position: relative;
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
  margin-right: -6px;
  border-radius: var(--radius);
  color: inherit;
}

.out:hover {
  background: var(--surface-active);
  color: var(--text);
}
</style>
