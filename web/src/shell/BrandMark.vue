<script setup lang="ts">
import { MARK_PATH } from './brand.ts';
</script>

<template>
  <svg viewBox="0 0 32 32" width="22" height="22" aria-hidden="true">
    <rect width="32" height="32" rx="8" fill="var(--accent)" />
    <path :d="MARK_PATH" fill="var(--on-accent)" />
  </svg>
</template>
