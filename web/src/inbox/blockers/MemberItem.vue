<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { ArrowUpRight, Unlink } from '@lucide/vue';
import { computed } from 'vue';
import { now } from '../../format/time.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { hereWith } from '../address.ts';
import { linkOut } from '../links.ts';
import OwnerMark from '../owners/OwnerMark.vue';
import { mayChange } from '../permissions.ts';
import CardMarks from '../rows/CardMarks.vue';
import { timeOf } from '../rows/status.ts';

const { card } = defineProps<{ card: Card; showsFleet: boolean; showsOwner: boolean }>();
defineEmits<{ detach: [event: Event] }>();

const link = computed(() => linkOut(card));
</script>

<template>
  <li>
    <RouterLink class="card" :to="hereWith({ card: card.id })" aria-current-value="false">
      <bdi class="title">{{ card.title }}</bdi>
      <span class="byline muted">
        <span class="truncate"
          ><bdi>{{ card.agent_name }}</bdi
          ><template v-if="showsFleet"> · <bdi>{{ card.fleet }}</bdi></template></span
        >
        <span class="wait numeric">{{ timeOf(card, now).text }}</span>
        <CardMarks :card />
        <OwnerMark v-if="showsOwner && card.owner" :owner="card.owner" />
      </span>
    </RouterLink>
    <BaseButton v-if="link" variant="ghost" :icon="ArrowUpRight" :href="link.url" :label="link.label" />
    <BaseButton
      v-if="mayChange(card)"
      variant="ghost"
      :icon="Unlink"
      :label="`Detach the ask of ${card.agent_name}`"
      title="Detach from this blocker"
      @click="$emit('detach', $event)"
    />
  </li>
</template>

<style scoped>
li {
  display: flex;
  align-items: center;
  padding-right: 4px;
  border-radius: var(--radius);
}

li:has(.card:hover) {
  background: var(--surface-hover);
}

.card {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 1px;
  padding: 6px 8px;
  border-radius: var(--radius);
  color: inherit;
  text-decoration: none;
}

.title {
  display: -webkit-box;
  overflow: hidden;
  font-weight: 500;
  overflow-wrap: anywhere;
  text-align: left;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.byline {
  display: flex;
  align-items: center;
  gap: 6px;
  overflow: hidden;
  font-size: var(--text-sm);
}

.wait {
  flex: none;
}
</style>
