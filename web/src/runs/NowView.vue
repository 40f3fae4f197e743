<script setup lang="ts">
import PageHeader from '../ui/PageHeader.vue';
</script>

<template>
  <PageHeader title="Now" />
</template>
