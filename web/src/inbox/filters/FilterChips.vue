<script setup lang="ts">
import type { Filter, Period } from '@agent-center/contracts';
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { now } from '../../format/time.ts';
import { describePeriod, TIME_NAMES } from '../../period/wording.ts';
import { filteredBy } from '../address.ts';
import { DIMENSIONS, ownerLabel, statesLabel } from './facets.ts';

const {
  filter,
  period,
  agentName = undefined,
} = defineProps<{
  filter: Filter;
  /** As the address holds it. */
  period: Period;
  agentName?: string;
}>();

const NO_PERIOD = { since: undefined, until: undefined, time: undefined };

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
    { name: 'category', label: 'Only', value: filter.category === 'attention' ? 'asks' : filter.category },
    { name: 'state', label: 'State', value: filter.state && (statesLabel(filter) || filter.state) },
    {
      name: 'period',
      label: filter.time ? TIME_NAMES[filter.time] : 'Fired',
      value: describePeriod(period, new Date(now.value)),
    },
  ].filter(({ value }) => value),
);
</script>

<template>
  <ul v-if="chips.length > 0" class="chips" aria-label="Filters in use">
    <li v-for="{ name, label, value } in chips" :key="name">
      <span class="muted">{{ label }}</span>
      <bdi class="truncate">{{ value }}</bdi>
      <RouterLink
        :to="filteredBy(name === 'period' ? NO_PERIOD : { [name]: undefined })"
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
