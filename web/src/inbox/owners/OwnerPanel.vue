<script setup lang="ts">
import { shortNameOf } from '@agent-center/contracts/match-name';
import { Siren, UserCheck, UserRound } from '@lucide/vue';
import { computed } from 'vue';
import { exact } from '../../format/numbers.ts';
import { fullTime, now, shortTime } from '../../format/time.ts';
import { ownName } from '../../session/session.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { isBlockerRow, type Row } from '../list/rows.ts';
import { OWNER_LOOKS, verbOf } from './actions.ts';
import { canHaveOwner, type OwnerOffer } from './ownership.ts';
import { offersOn } from './use-owners.ts';
import { describeStep } from './wording.ts';

const { row } = defineProps<{ row: Row }>();
defineEmits<{ act: [offer: OwnerOffer] }>();

const isOpen = computed(() => (isBlockerRow(row) ? row.cards > 0 : canHaveOwner(row)));
const isOwn = computed(() => row.owner === ownName.value);
const name = computed(() => (isOwn.value ? 'You' : row.owner ? shortNameOf(row.owner) : 'Nobody'));
const predicate = computed(() => {
  if (!row.owner) return 'has taken this';
  if (!isOpen.value) return 'had this';
  const verb = isOwn.value ? 'have' : 'has';
  if (!isBlockerRow(row) || row.unowned === 0) return `${verb} this`;
  return `${verb} this, except for ${exact(row.unowned)} of its asks`;
});
</script>

<template>
  <div
    v-if="isOpen || row.owner"
    class="panel"
    :class="{ own: isOwn && isOpen }"
    role="group"
    aria-label="Owner"
  >
    <p class="who" role="status">
      <component :is="row.owner ? UserCheck : UserRound" />
      <span><bdi :class="{ name: row.owner }">{{ name }}</bdi> {{ predicate }}</span>
    </p>
    <div class="buttons">
      <!-- Keyed by place, so that focus stays on the button as Take turns into Release. -->
      <BaseButton
        v-for="(offer, place) in offersOn([row])"
        :key="offer.action === 'assign' ? offer.action : place"
        :icon="OWNER_LOOKS[offer.action].icon"
        :title="`${verbOf(offer)} (${OWNER_LOOKS[offer.action].shortcut})`"
        :aria-keyshortcuts="OWNER_LOOKS[offer.action].shortcut"
        @click="$emit('act', offer)"
      >
        {{ verbOf(offer) }}
      </BaseButton>
    </div>
    <p v-if="row.escalation" class="next">
      <Siren />
      <span>
        <span class="step">{{ describeStep(row.escalation, now) }}</span>
        <span class="muted">
          Step {{ row.escalation.step }} of {{ row.escalation.steps }} in
          <bdi>{{ row.escalation.name }}</bdi>,
          <time :datetime="row.escalation.at" :title="fullTime(row.escalation.at)">{{
            shortTime(row.escalation.at)
          }}</time>
        </span>
      </span>
    </p>
  </div>
</template>

<style scoped>
.panel {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 12px;
  margin-top: 14px;
  padding: 8px 8px 8px 12px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--surface-sunken);
  overflow-wrap: anywhere;
}

.own {
  background: var(--accent-soft);
}

p {
  display: flex;
  gap: 8px;
}

p > .lucide {
  margin-top: 2px;
}

.who {
  flex: 1 1 auto;
  color: var(--text-soft);
}

.name {
  color: var(--text);
  font-weight: 600;
}

.buttons {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
}

.buttons:empty {
  display: none;
}

.next {
  flex-basis: 100%;
  color: var(--warning);
}

.next > span {
  display: grid;
}

.step {
  font-weight: 550;
}

.next .muted {
  font-size: var(--text-sm);
}
</style>
