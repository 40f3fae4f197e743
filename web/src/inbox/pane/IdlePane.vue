<script setup lang="ts">
import { computed } from 'vue';
import { may } from '../../session/session.ts';
import EmptyState from '../../ui/EmptyState.vue';
import KeyHint from '../../ui/KeyHint.vue';
import type { View } from '../views.ts';

const { view } = defineProps<{ view: View }>();

const actions = computed(() => {
  if (view.state === 'archived') return { Restore: ['E'] };
  return {
    ...(view.category === 'attention' && !view.owner && { Take: ['T'] }),
    Archive: ['E'],
    Snooze: ['S'],
  };
});
const hints = computed(() => ({
  Move: ['J', 'K'],
  ...(may('responder') && actions.value),
  'Open the link': ['O'],
  'All shortcuts': ['?'],
}));
</script>

<template>
  <div class="idle">
    <EmptyState :icon="view.icon" title="Pick a card to read it">
      <template #actions>
        <dl>
          <div v-for="(keys, effect) in hints" :key="effect">
            <dt class="muted">{{ effect }}</dt>
            <dd>
              <KeyHint v-for="key in keys" :key>{{ key }}</KeyHint>
            </dd>
          </div>
        </dl>
      </template>
    </EmptyState>
  </div>
</template>

<style scoped>
.idle {
  display: flex;
}

dl {
  display: grid;
  gap: 8px;
  width: 168px;
}

dl > div,
dd {
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 4px;
}
</style>
