<script setup lang="ts">
import { type Component, computed } from 'vue';

const { name, icon = undefined } = defineProps<{ name: string; icon?: Component }>();

const initials = computed(() =>
  (name.match(/(?<![\p{L}\p{M}\p{N}])[\p{L}\p{N}]/gu) ?? ['·']).slice(0, 2).join('').toUpperCase(),
);
const hue = computed(() => [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 359, 7));
</script>

<template>
  <span
    class="avatar"
    aria-hidden="true"
    :style="{ '--hue': hue }"
    :data-initials="icon ? undefined : initials"
  >
    <component :is="icon" v-if="icon" />
  </span>
</template>

<style scoped>
.avatar {
  display: grid;
  flex: none;
  place-items: center;
  width: 28px;
  height: 28px;
  overflow: hidden;
  border-radius: 8px;
  background: light-dark(oklch(0.94 0.035 var(--hue)), oklch(0.3 0.045 var(--hue)));
  color: light-dark(oklch(0.42 0.1 var(--hue)), oklch(0.85 0.08 var(--hue)));
  font-size: var(--text-xs);
  font-weight: 600;
  white-space: nowrap;
}

.avatar[data-initials]::before {
  content: attr(data-initials);
}
</style>
