<script setup lang="ts">
import { type Component, useId } from 'vue';

defineProps<{
  title: string;
  icon: Component;
  /** Shown in place of the rows. */
  empty: string | false;
}>();
const id = useId();
</script>

<template>
  <section :aria-labelledby="id">
    <header>
      <component :is="icon" class="muted" />
      <h2 :id>{{ title }}</h2>
      <span class="beside muted truncate"><slot name="beside" /></span>
    </header>
    <p v-if="empty" class="muted">{{ empty }}</p>
    <ul v-else>
      <slot />
    </ul>
  </section>
</template>

<style scoped>
section {
  min-width: 0;
  padding: 8px 6px 6px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
}
header {
  display: flex;
  align-items: center;
  gap: 6px;
  padding: 0 8px 4px;
}
h2 {
  flex: none;
}
.beside {
  margin-left: auto;
  font-size: var(--text-sm);
}
p {
  padding: 3px 8px;
}
ul {
  margin: 0;
  padding: 0;
  list-style: none;
}
</style>
