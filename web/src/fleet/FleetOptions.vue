<script setup lang="ts">
import { Check, Search } from '@lucide/vue';
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from 'reka-ui';
import { computed, shallowRef, useTemplateRef, watch } from 'vue';
import { errorMessage } from '../api/client.ts';
import { pluralize } from '../format/numbers.ts';
import { useFleets } from './use-fleets.ts';

/** No fleet can have either of these as its name. */
const [ALL, MORE] = ['*', '+'];

const { chosen } = defineProps<{ chosen: string }>();
const emit = defineEmits<{ pick: [name: string] }>();

const text = shallowRef('');
const fleets = useFleets(text);
const options = computed(() => [
  ...(text.value.trim() ? [] : [{ value: ALL, name: '', label: 'All fleets', note: '' }]),
  ...(fleets.items ?? []).map(({ name, agents }) => ({
    value: name,
    name,
    label: name,
    note: pluralize(agents, 'agent'),
  })),
]);

const listbox = useTemplateRef('listbox');
watch(
  () => options.value[0]?.value,
  () => listbox.value?.highlightFirstItem(),
  { flush: 'post' },
);
</script>

<template>
  <ListboxRoot ref="listbox" class="fleets" :model-value="chosen || ALL" highlight-on-hover>
    <div class="search">
      <Search class="muted" />
      <ListboxFilter
        v-model="text"
        auto-focus
        maxlength="200"
        aria-label="Find a fleet"
        placeholder="Find a fleet"
      />
    </div>
    <ListboxContent v-show="options.length > 0" class="options" aria-label="Fleets">
      <ListboxItem
        v-for="{ value, name, label, note } in options"
        :key="value"
        :value
        class="popup-item"
        @select.prevent="emit('pick', name)"
      >
        <bdi class="label truncate">{{ label }}</bdi>
        <span class="note muted numeric">{{ note }}</span>
        <Check v-if="name === chosen" />
      </ListboxItem>
      <ListboxItem
        v-if="fleets.hasMore"
        :value="MORE"
        class="popup-item muted"
        @select.prevent="fleets.loadMore"
      >
        Show more
      </ListboxItem>
    </ListboxContent>
    <p v-if="fleets.error" class="popup-label" role="alert">{{ errorMessage(fleets.error) }}</p>
    <p v-else-if="options.length === 0" class="popup-label">
      {{ fleets.items ? 'No fleet matches.' : 'Loading…' }}
    </p>
  </ListboxRoot>
</template>

<style scoped>
.fleets {
  width: 270px;
}

.search {
  display: flex;
  align-items: center;
  gap: 8px;
  margin: -4px -4px 4px;
  padding: 0 12px;
  border-bottom: 1px solid var(--border-strong);
}

input {
  flex: 1;
  min-width: 0;
  height: 36px;
  padding: 0;
  border: 0;
  outline: none;
  background: none;
}

input::placeholder {
  color: var(--text-muted);
}

.options {
  max-height: 300px;
  overflow-y: auto;
}

.label {
  flex: 1;
  text-align: left;
}

.note {
  flex: none;
}

@media (pointer: coarse) {
  input {
    font-size: 16px;
  }
}
</style>
