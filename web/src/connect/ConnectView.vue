<script setup lang="ts">
import PageHeader from '../ui/PageHeader.vue';
</script>

<template>
  <PageHeader title="Connect an agent" />
</template>
