<script setup lang="ts">
import { computed } from 'vue';
import { useMineCount } from '../inbox/owners/use-mine-count.ts';
import { ACTIVITY, NEEDS_YOU, rowsIn, type View } from '../inbox/views.ts';
import { counts, stateCounts } from '../live/feed.ts';
import NavCount from './NavCount.vue';

const { view } = defineProps<{ view: View }>();

const mine = useMineCount();
const total = computed(() => rowsIn(view, counts.value, stateCounts.value, mine.value));
const unread = computed(() => view === ACTIVITY && counts.value?.activity_unread);
</script>

<template>
  <NavCount :total :dot="unread ? `${unread} unread` : undefined" :is-asks="view === NEEDS_YOU" />
</template>
