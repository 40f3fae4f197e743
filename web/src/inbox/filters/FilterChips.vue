<script setup lang="ts">
import type { Filter } from '@agent-center/contracts';
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { filteredBy } from '../address.ts';
import { DIMENSIONS, ownerLabel } from './facets.ts';

const { filter, agentName = undefined } = defineProps<{ filter: Filter; agentName?: string }>();

function labelOf(name: string, value: string): string {
  if (name === 'owner') return ownerLabel(value);
  return (name === 'agent' && agentName) || value;
}

const chips = computed(() =>
  [
    ...DIMENSIONS.map(({ name, label }) => ({
      name,
      label,
      value: filter[name] && labelOf(name, filter[name]),
    })),
    { name: 'unread', label: 'Only', value: filter.unread && 'unread' },
  ].filter(({ value }) => value),
);
</script>

<template>
  <ul v-if="chips.length > 0" class="chips" aria-label="Filters in use">
    <li v-for="{ name, label, value } in chips" :key="name">
      <span class="muted">{{ label }}</span>
      <bdi class="truncate">{{ value }}</bdi>
      <RouterLink
        :to="filteredBy({ [name]: undefined })"
        aria-current-value="false"
        :aria-label="`Remove the filter ${label} ${value}`"
      >
        <X />
      </RouterLink>
    </li>
  </ul>
</template>

<style scoped>
.chips {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
  margin: 0;
  padding: 8px 16px;
  border-bottom: 1px solid var(--border);
  background: var(--surface-sunken);
}

li {
  display: flex;
  align-items: center;
  gap: 5px;
  max-width: 100%;
  padding-left: 8px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  background: var(--surface-raised);
  font-size: var(--text-sm);
  font-weight: 500;
}

a {
  display: grid;
  flex: none;
  place-items: center;
  width: 24px;
  height: 24px;
  margin-left: -3px;
  color: var(--text-muted);
}

a:hover {
  color: var(--text);
}

.lucide {
  width: 13px;
  height: 13px;
}
</style>
