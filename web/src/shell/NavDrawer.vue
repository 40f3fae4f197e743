<script setup lang="ts">
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';
import { isDrawerOpen } from './layout.ts';
import SideNav from './SideNav.vue';
</script>

<template>
  <DialogRoot v-model:open="isDrawerOpen">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <DialogContent class="drawer" :aria-describedby="undefined">
        <DialogTitle class="visually-hidden">Menu</DialogTitle>
        <SideNav />
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style scoped>
.drawer {
  --control-height: 40px;
  position: fixed;
  inset: 0 auto 0 0;
  z-index: 20;
  width: min(280px, 82vw);
  outline: none;
  background: var(--canvas);
  box-shadow: var(--shadow-lg);
  animation: slide 160ms ease-out;
}

@keyframes slide {
  from {
    translate: -100%;
  }
}
</style>
