<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { Check, Split, Users } from '@lucide/vue';
import { exact, pluralize } from '../../format/numbers.ts';
import { now } from '../../format/time.ts';
import BaseBadge from '../../ui/BaseBadge.vue';
import BaseButton from '../../ui/BaseButton.vue';
import { blockerPage } from '../address.ts';
import type { BlockerRow } from '../list/rows.ts';
import { mayActOn } from '../permissions.ts';
import PriorityBadge from '../rows/PriorityBadge.vue';
import { waitOf } from '../rows/status.ts';
import TimelineSection from '../timeline/TimelineSection.vue';
import MemberList from './MemberList.vue';
import { fleetsOf, REASONS } from './wording.ts';

defineProps<{ row: BlockerRow; fleet: string | undefined }>();
defineEmits<{ split: []; detach: [card: Card] }>();
</script>

<template>
  <p class="marks">
    <BaseBadge v-if="row.cards === 0" tone="success">Cleared</BaseBadge>
    <BaseBadge v-else tone="accent" :icon="Users" :title="waitOf(row.waiting_since, now).hint"
      >{{ pluralize(row.agents, 'agent') }} · waiting {{ waitOf(row.waiting_since, now).text }}</BaseBadge
    >
    <PriorityBadge :priority="row.priority" />
    <span class="muted">in <bdi>{{ fleetsOf(row) }}</bdi></span>
  </p>
  <h2 dir="auto">{{ row.title }}</h2>
  <p class="reason muted">
    {{ REASONS[row.reason].long }}
    <BaseButton
      v-if="row.reason === 'merged' && row.cards > 0 && !row.outOf && mayActOn(row)"
      :icon="Split"
      title="Undo the merge that made this blocker"
      @click="$emit('split')"
      >Split</BaseButton
    >
  </p>
  <slot />
  <p v-if="row.resolved && row.cards > 0" class="resolved">
    <Check />
    {{
      row.resolved === 1
        ? '1 agent has resolved its ask'
        : `${exact(row.resolved)} agents have resolved their asks`
    }}, so the cause may be mended.
  </p>
  <TimelineSection :row :fleet />
  <section v-if="row.cards > 0">
    <h3>{{ pluralize(row.cards, 'card') }}, triaged as one</h3>
    <p v-if="row.outOf" class="muted">
      These match the filter.
      <RouterLink :to="blockerPage(row.cause)">Show all {{ exact(row.outOf) }}</RouterLink>
    </p>
    <MemberList :row :fleet @detach="$emit('detach', $event)" />
  </section>
</template>

<style scoped>
.marks,
.reason {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 6px;
}

h2 {
  margin: 14px 0 6px;
  font-size: var(--text-xl);
  letter-spacing: -0.015em;
  line-height: 1.35;
  overflow-wrap: anywhere;
}

.reason {
  justify-content: space-between;
}

.resolved {
  display: flex;
  align-items: center;
  gap: 8px;
  margin-top: 14px;
  padding: 8px 10px;
  border-radius: var(--radius);
  background: var(--success-soft);
  color: var(--success);
}
</style>
