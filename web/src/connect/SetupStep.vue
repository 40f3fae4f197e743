<script setup lang="ts">
import { Check } from '@lucide/vue';

defineProps<{ number: number; title: string; state: 'done' | 'current' | 'later' }>();
</script>

<template>
  <li :class="state">
    <span class="mark"
      ><Check v-if="state === 'done'" role="img" aria-label="Done" /><template v-else>{{
        number
      }}</template></span
    >
    <div class="content">
      <h2>{{ title }}</h2>
      <slot />
    </div>
  </li>
</template>

<style scoped>
li {
  position: relative;
  display: flex;
  gap: 12px;
  padding-bottom: 28px;
}
li:not(:last-child)::before {
  content: '';
  position: absolute;
  inset: 30px auto 6px 11.5px;
  width: 1px;
  background: var(--border-strong);
}
.mark {
  display: grid;
  flex: none;
  place-items: center;
  width: 24px;
  height: 24px;
  border-radius: 50%;
  background: var(--surface-active);
  font-size: var(--text-sm);
  font-weight: 600;
}
.current > .mark {
  background: var(--accent);
  color: var(--on-accent);
}
.done > .mark {
  background: var(--success-soft);
  color: var(--success);
}
.later {
  color: var(--text-muted);
}
.content {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  overflow-wrap: anywhere;
}
h2 {
  font-size: var(--text-lg);
  line-height: 24px;
}
</style>
