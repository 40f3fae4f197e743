<script setup lang="ts">
import { CirclePlay } from '@lucide/vue';
import { runPage } from './links.ts';

defineProps<{ id: string; runId: string | null | undefined }>();
</script>

<template>
  <RouterLink :to="runPage(id)" class="run plain" title="See what its run did">
    <CirclePlay /><span class="truncate">Run <bdi>{{ runId }}</bdi></span>
  </RouterLink>
</template>

<style scoped>
.run {
  display: inline-flex;
  align-items: center;
  gap: 4px;
  width: fit-content;
  max-width: 100%;
  color: var(--accent-text);
  font-size: var(--text-sm);
  font-weight: 500;
}

.lucide {
  width: 13px;
  height: 13px;
}
</style>
