<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { computed } from 'vue';
import { exact } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import type { CardList } from '../list/card-list.ts';

const { list } = defineProps<{ list: CardList }>();
defineEmits<{ show: [] }>();

const label = computed(() => {
  const { waiting, isStale, isLoading, error } = list;
  if (waiting.value) return `${exact(waiting.value)}${isStale.value ? '+' : ''} new`;
  return isStale.value && !isLoading.value && !error.value ? 'Show changes' : undefined;
});
</script>

<template>
  <BaseButton
    v-if="label"
    class="held numeric"
    variant="primary"
    :icon="list.query.order === 'oldest' ? ArrowDown : ArrowUp"
    title="Show (.)"
    aria-keyshortcuts="."
    @click="$emit('show')"
  >
    {{ label }}
  </BaseButton>
</template>

<style scoped>
.button.held {
  height: 26px;
  margin-left: 4px;
  padding: 0 12px 0 8px;
  border-radius: 13px;
  font-size: var(--text-sm);
  animation: rise 140ms ease-out;
}
</style>
