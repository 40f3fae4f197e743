<script setup lang="ts">
import type { Digest, DigestCount } from '@agent-center/contracts';
import { computed } from 'vue';
import { exact } from '../format/numbers.ts';

const { digest } = defineProps<{ digest: Digest }>();

const figures = computed((): (DigestCount & { name: string; tone?: string })[] => {
  const { waiting, came, settled, runs } = digest;
  return [
    { name: 'Asks waiting now', tone: 'accent', ...waiting.asks },
    { name: 'Asks that came', ...came.asks },
    { name: 'Asks settled', ...settled.asks },
    { name: 'Activity cards', ...came.activity },
    { name: 'Failed runs', tone: 'danger', ...runs.failed },
    { name: 'Lost runs', tone: 'warning', ...runs.lost },
  ];
});
</script>

<template>
  <ul aria-label="Counts">
    <li v-for="{ name, tone, count, path } in figures" :key="name">
      <RouterLink :to="path">
        <strong class="numeric" :class="count > 0 && tone">{{ exact(count) }}</strong>
        {{ ' ' }}<span class="muted">{{ name }}</span>
      </RouterLink>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: 10px;
  margin: 0;
  padding: 0;
  list-style: none;
}
a {
  display: block;
  height: 100%;
  padding: 7px 14px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  background: var(--surface-sunken);
  color: inherit;
  font-size: var(--text-sm);
  text-decoration: none;
}
a:hover {
  background: var(--surface-hover);
}
strong {
  display: block;
  font-size: var(--text-xl);
  font-weight: 600;
  line-height: 1.3;
}
.accent {
  color: var(--accent-text);
}
.danger {
  color: var(--danger);
}
.warning {
  color: var(--warning);
}
@container (min-width: 720px) {
  ul {
    grid-template-columns: repeat(6, minmax(0, 1fr));
  }
}
</style>
