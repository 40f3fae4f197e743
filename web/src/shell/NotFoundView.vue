<script setup lang="ts">
import { Compass } from '@lucide/vue';
import BaseButton from '../ui/BaseButton.vue';
import EmptyState from '../ui/EmptyState.vue';
import PageHeader from '../ui/PageHeader.vue';
</script>

<template>
  <PageHeader title="Not found" />
  <EmptyState :icon="Compass" title="There is no page at this address">
    <template #actions><BaseButton to="/">Go to Needs you</BaseButton></template>
  </EmptyState>
</template>
