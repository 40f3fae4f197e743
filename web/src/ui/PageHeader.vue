<script setup lang="ts">
import { Menu } from '@lucide/vue';
import { hasSidebar, isDrawerOpen } from '../shell/layout.ts';
import BaseButton from './BaseButton.vue';

defineProps<{ title: string }>();
</script>

<template>
  <header class="page-header">
    <BaseButton
      v-if="!hasSidebar"
      class="menu"
      variant="ghost"
      :icon="Menu"
      label="Menu"
      @click="isDrawerOpen = true"
    />
    <h1 class="truncate">{{ title }}</h1>
    <slot name="beside" />
    <div class="actions"><slot /></div>
  </header>
</template>

<style scoped>
.page-header {
  display: flex;
  flex: none;
  align-items: center;
  gap: 8px;
  height: var(--header-height);
  padding: 0 10px 0 16px;
  border-bottom: 1px solid var(--border);
}

.menu {
  margin-left: -8px;
}

h1 {
  font-size: 0.875rem;
}

.actions {
  display: flex;
  align-items: center;
  gap: 6px;
  margin-left: auto;
}
</style>
