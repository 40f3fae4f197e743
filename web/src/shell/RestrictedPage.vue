<script setup lang="ts">
import { Lock } from '@lucide/vue';
import EmptyState from '../ui/EmptyState.vue';
import PageHeader from '../ui/PageHeader.vue';
import { isOffered, type Page } from './pages.ts';

defineProps<{ page: Page }>();
</script>

<template>
  <RouterView v-if="isOffered(page)" />
  <template v-else>
    <PageHeader :title="page.title" />
    <EmptyState :icon="Lock" :title="`This page is for ${page.audience?.name}`">
      Ask an admin if you need it.
    </EmptyState>
  </template>
</template>
