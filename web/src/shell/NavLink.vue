<script setup lang="ts">
import type { Component } from 'vue';
import { isDrawerOpen } from './layout.ts';

defineProps<{ to: string; icon: Component; title: string }>();
</script>

<template>
  <RouterLink :to class="link" @click="isDrawerOpen = false">
    <component :is="icon" />
    <span class="title truncate">{{ title }}</span>
    <slot />
  </RouterLink>
</template>

<style scoped>
.link {
  display: flex;
  flex: none;
  align-items: center;
  gap: 9px;
  height: var(--control-height);
  padding: 0 8px;
  border-radius: var(--radius);
  color: var(--text-soft);
  font-weight: 500;
  text-decoration: none;
}

.link > .lucide {
  color: var(--text-muted);
}

.link:hover {
  background: color-mix(in srgb, var(--surface-active) 55%, transparent);
}

.link[aria-current] {
  background: var(--surface-active);
}

.link[aria-current],
.link[aria-current] > .lucide {
  color: var(--text);
}

.title {
  flex: 1;
}
</style>
