<script setup lang="ts">
import type { Card } from '@agent-center/contracts';
import { errorMessage } from '../../api/client.ts';
import BaseButton from '../../ui/BaseButton.vue';
import LoadingState from '../../ui/LoadingState.vue';
import type { BlockerRow } from '../list/rows.ts';
import MemberItem from './MemberItem.vue';
import { useMembers } from './use-members.ts';

const { row, fleet } = defineProps<{ row: BlockerRow; fleet: string | undefined }>();
const emit = defineEmits<{ detach: [card: Card] }>();

const { cards, hasMore, isLoading, error, showMore, retry } = useMembers(
  () => row,
  () => fleet,
);

/** The button is about to go with its card, so focus moves to the pane rather than being lost. */
function detach(card: Card, { target }: Event): void {
  (target as Element).closest('article')?.focus({ preventScroll: true });
  emit('detach', card);
}
</script>

<template>
  <ul v-if="cards.length > 0">
    <MemberItem
      v-for="card in cards"
      :key="card.id"
      :card
      :shows-fleet="row.fleets > 1"
      :shows-owner="card.owner !== row.owner || row.unowned > 0"
      @detach="detach(card, $event)"
    />
  </ul>
  <LoadingState v-else-if="isLoading" :rows="3" />
  <p v-if="error" class="muted" role="alert">
    Its cards did not load. {{ errorMessage(error) }}
    <BaseButton @click="retry">Try again</BaseButton>
  </p>
  <BaseButton v-else-if="hasMore" :aria-busy="isLoading" @click="showMore">Show more</BaseButton>
</template>

<style scoped>
ul {
  margin: 0 -8px;
  padding: 0;
  list-style: none;
}
</style>
