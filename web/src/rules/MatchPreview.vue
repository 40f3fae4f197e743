<script setup lang="ts">
import type { Match } from '@agent-center/contracts';
import { keepPreviousData, useQuery } from '@tanstack/vue-query';
import { refDebounced } from '@vueuse/core';
import { toRef } from 'vue';
import { api } from '../api/client.ts';
import { pluralize } from '../format/numbers.ts';
import { formErrorOf } from '../ui/field-errors.ts';

const props = defineProps<{ match: Match }>();
const match = refDebounced(toRef(props, 'match'), 250);

const { data, error } = useQuery({
  queryKey: ['rule-preview', match],
  queryFn: async () => (await api.call('POST /api/v1/rules/preview', { body: { match: match.value } })).body,
  placeholderData: keepPreviousData,
  gcTime: 0,
});
</script>

<template>
  <div class="preview" role="status">
    <p v-if="error" class="muted">{{ formErrorOf(error) }}</p>
    <template v-else-if="data">
      <p class="count">
        Matches {{ data.complete ? '' : 'at least' }} {{ pluralize(data.count, 'open card') }}
        <span v-if="data.locked" class="muted">({{ data.locked }} under a locked rule)</span>
      </p>
      <p v-for="card in data.items" :key="card.id" class="truncate muted">
        <bdi>{{ card.agent_name }}</bdi>: <bdi>{{ card.title }}</bdi>
      </p>
    </template>
    <p v-else class="muted">Looking for cards that match…</p>
  </div>
</template>

<style scoped>
.preview {
  height: 8.25rem;
  padding: 10px 12px;
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--surface-sunken);
  font-size: var(--text-sm);
}

.count {
  margin-bottom: 2px;
  font-weight: 550;
}
</style>
