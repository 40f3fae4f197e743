<script setup lang="ts">
import type { Filter } from '@agent-center/contracts';
import { searchKey } from '@agent-center/contracts/card-state';
import { ME, NO_OWNER } from '@agent-center/contracts/feed-query';
import { Activity, Archive, ChevronRight, Inbox, Mail } from '@lucide/vue';
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from 'reka-ui';
import { type Component, computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { errorMessage } from '../../api/client.ts';
import { compact } from '../../format/numbers.ts';
import { may, ownName } from '../../session/session.ts';
import type { FilterName } from '../address.ts';
import type { View } from '../views.ts';
import { type Dimension, DIMENSIONS, ownerLabel, statesLabel, useFacets } from './facets.ts';

const MAX_OPTIONS = 100;

const { filter, view } = defineProps<{ filter: Filter; view: View }>();
const emit = defineEmits<{ pick: [name: FilterName, value: string] }>();

interface Option {
  key: string;
  label: string;
  icon: Component;
  note?: string;
  count?: number;
  hasMore?: boolean;
  pick(): void;
}

const { data: facets, error } = useFacets(() => filter);
const listbox = useTemplateRef('listbox');
const text = ref('');
const dimension = shallowRef<Dimension>();

const isWanted = (label: string): boolean => searchKey(label).includes(searchKey(text.value.trim()));

const dimensions = DIMENSIONS.filter(
  ({ name }) => name !== 'owner' || !(view.owner || view.category === 'activity'),
);

/** The server counts only open asks by owner, so other views show no counts. */
function ownerValues(): { value: string; label: string; count?: number }[] {
  const counts = new Map(
    facets.value?.owners?.map(({ value, count }) => [value === ownName.value ? ME : value, count]),
  );
  return [...new Set([NO_OWNER, ...(may('responder') ? [ME] : []), ...counts.keys()])].map((value) => ({
    value,
    label: ownerLabel(value),
    count: view.state === 'open' && !filter.state ? counts.get(value) : undefined,
  }));
}

function valuesOf({ name, facet, icon, label: note }: Dimension): Option[] {
  return (facet === 'owners' ? ownerValues() : (facets.value?.[facet] ?? []))
    .filter(({ label, value }) => isWanted(label) || isWanted(value))
    .map(({ value, label, count }) => ({
      key: `${name}:${value}`,
      label,
      icon,
      count,
      note: dimension.value ? undefined : note,
      pick: () => emit('pick', name, value),
    }));
}

/** A facet lists only its most used values, so any other can be typed. */
function typedValue({ name, icon }: Dimension): Option[] {
  const typed = text.value.trim();
  if (!typed || name === 'priority') return [];
  const value = name === 'agent' ? typed.replace(/\s+/g, '-') : typed;
  return [{ key: 'typed', label: `Exactly “${typed}”`, icon, pick: () => emit('pick', name, value) }];
}

function choose(next?: Dimension): void {
  dimension.value = next;
  text.value = '';
}

/** The filters that need no value to be chosen. */
function fixedOptions(): Option[] {
  const option = (label: string, icon: Component, name: FilterName, value: string): Option => ({
    key: `${name}:${value}`,
    label,
    icon,
    pick: () => emit('pick', name, value),
  });
  return [
    option('Unread', Mail, 'unread', 'true'),
    ...(view.category
      ? []
      : [
          option('Asks', Inbox, 'category', 'attention'),
          option('Activity', Activity, 'category', 'activity'),
        ]),
    ...(view.state === 'open' ? [option('Include archived and snoozed', Archive, 'state', 'all')] : []),
  ];
}

const options = computed((): Option[] => {
  if (dimension.value) return [...valuesOf(dimension.value), ...typedValue(dimension.value)];
  const kinds: Option[] = [
    ...dimensions.map((each) => ({
      key: each.name,
      label: each.label,
      icon: each.icon,
      hasMore: true,
      pick: () => choose(each),
    })),
    ...fixedOptions(),
  ];
  const values = text.value.trim() ? dimensions.flatMap(valuesOf) : [];
  return [...kinds.filter(({ label }) => isWanted(label)), ...values].slice(0, MAX_OPTIONS);
});

watch([dimension, () => options.value[0]?.key], () => listbox.value?.highlightFirstItem(), { flush: 'post' });
</script>

<template>
  <ListboxRoot ref="listbox" highlight-on-hover>
    <ListboxFilter
      v-model="text"
      class="typing"
      auto-focus
      maxlength="200"
      aria-label="Filter by"
      :placeholder="dimension ? `${dimension.label}…` : 'Filter by…'"
      @keydown.backspace="text || choose()"
    />
    <p v-if="dimension && facets" class="popup-label heading">
      <span>{{ dimension.label }}</span>
      <span>All {{ filter.state === 'all' ? '' : statesLabel(filter) }} cards</span>
    </p>
    <ListboxContent v-show="options.length > 0" class="options" aria-label="Filters">
      <ListboxItem
        v-for="option in options"
        :key="option.key"
        :value="option.key"
        class="popup-item"
        @select.prevent="option.pick"
      >
        <component :is="option.icon" />
        <span v-if="option.note" class="muted">{{ option.note }}</span>
        <bdi class="label truncate">{{ option.label }}</bdi>
        <span v-if="option.count" class="muted numeric">{{ compact(option.count) }}</span>
        <ChevronRight v-if="option.hasMore" />
      </ListboxItem>
    </ListboxContent>
    <p v-if="error" class="popup-label" role="alert">{{ errorMessage(error) }}</p>
    <p v-else-if="options.length === 0" class="popup-label">{{ facets ? 'Nothing matches.' : 'Loading…' }}</p>
  </ListboxRoot>
</template>

<style scoped>
.typing {
  width: calc(100% + 8px);
  height: 36px;
  margin: -4px -4px 4px;
  padding: 0 12px;
  border: 0;
  border-bottom: 1px solid var(--border-strong);
  outline: none;
  background: none;
}

.typing::placeholder {
  color: var(--text-muted);
}

.heading {
  display: flex;
  justify-content: space-between;
}

.options {
  max-height: 300px;
  overflow-y: auto;
}

.label {
  flex: 1;
  text-align: left;
}

@media (pointer: coarse) {
  .typing {
    font-size: 16px;
  }
}
</style>
