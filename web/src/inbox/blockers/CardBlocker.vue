<script setup lang="ts">
import type { Blocker, Card } from '@agent-center/contracts';
import { kindOf } from '@agent-center/contracts/blockers';
import { Link, Unlink } from '@lucide/vue';
import { computed } from 'vue';
import { pluralize } from '../../format/numbers.ts';
import BaseButton from '../../ui/BaseButton.vue';
import { blockerPage } from '../address.ts';
import { mayChange } from '../permissions.ts';
import { isWaiting } from '../rows/status.ts';

const { card } = defineProps<{ card: Card; blocker: Blocker | undefined }>();
defineEmits<{ detach: []; attach: [] }>();

const isDetached = computed(() => Boolean(card.cause && kindOf(card.cause) === 'detached'));
</script>

<template>
  <section v-if="isDetached ? !card.archived_at : blocker && isWaiting(card)">
    <h3>Blocker</h3>
    <div>
      <p v-if="blocker && !isDetached">
        One of {{ pluralize(blocker.cards, 'ask') }} in
        <RouterLink :to="blockerPage(blocker.cause)" aria-current-value="false"
          ><bdi>{{ blocker.title }}</bdi></RouterLink
        >
      </p>
      <p v-else>A person detached this ask, so it joins no blocker.</p>
      <BaseButton
        v-if="mayChange(card)"
        :icon="isDetached ? Link : Unlink"
        @click="isDetached ? $emit('attach') : $emit('detach')"
      >
        {{ isDetached ? 'Put back' : 'Detach' }}
      </BaseButton>
    </div>
  </section>
</template>

<style scoped>
div {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 12px;
  overflow-wrap: anywhere;
}
</style>
