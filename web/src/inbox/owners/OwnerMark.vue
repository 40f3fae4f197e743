<script setup lang="ts">
import { shortNameOf } from '@agent-center/contracts/match-name';
import { UserCheck } from '@lucide/vue';
import { computed } from 'vue';
import { ownName } from '../../session/session.ts';

const { owner } = defineProps<{
  owner: string;
  /** Some asks of the blocker have no owner, so it must not look dealt with. */
  isPartial?: boolean;
}>();

const isOwn = computed(() => owner === ownName.value);
</script>

<template>
  <span class="owner" :class="{ own: isOwn }" :title="`Taken by ${isOwn ? 'you' : shortNameOf(owner)}`">
    <UserCheck aria-hidden="true" />
    <span class="visually-hidden">Taken by </span>
    <bdi class="truncate">{{ isOwn ? 'You' : shortNameOf(owner) }}</bdi>
    <span v-if="isPartial" class="part">· part</span>
  </span>
</template>

<style scoped>
.owner {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 3px;
  max-width: min(8rem, 24cqw);
  height: 18px;
  padding: 0 6px 0 5px;
  border: 1px solid var(--border-strong);
  border-radius: 9px;
  color: var(--text-soft);
  font-size: var(--text-xs);
  font-weight: 550;
}

.owner:has(.part) {
  max-width: min(10rem, 36cqw);
}

.part {
  flex: none;
}

.own {
  border-color: var(--accent-text);
  color: var(--accent-text);
}

.lucide {
  width: 11px;
  height: 11px;
  stroke-width: 2.5;
}
</style>
