<script setup lang="ts">
import ToastItem from './ToastItem.vue';
import { dismissToast, toasts } from './toasts.ts';
</script>

<template>
  <section class="toasts" aria-label="Messages" aria-live="polite">
    <ToastItem v-for="toast in toasts" :key="toast.id" :toast @dismiss="dismissToast(toast.id)" />
  </section>
</template>

<style scoped>
.toasts {
  position: fixed;
  right: 20px;
  bottom: 20px;
  z-index: 40;
  display: grid;
  gap: 8px;
  width: min(380px, 100vw - 40px);
  pointer-events: none;
}
</style>
