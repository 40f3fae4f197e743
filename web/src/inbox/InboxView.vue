<script setup lang="ts">
import PageHeader from '../ui/PageHeader.vue';
import type { View } from './views.ts';

defineProps<{ view: View }>();
</script>

<template>
  <PageHeader :title="view.title" />
</template>
