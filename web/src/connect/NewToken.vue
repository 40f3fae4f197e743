<script setup lang="ts">
import CopyBlock from './CopyBlock.vue';

defineProps<{ token: string }>();
</script>

<template>
  <CopyBlock :text="token" label="token" />
  <p class="muted">The token is shown this once. If you lose it, rotate it to get another.</p>
</template>
