<script setup lang="ts">
import { useId } from 'vue';
import StaleNotice from '../fleet/StaleNotice.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';
import type { Plot } from './use-plot.ts';

defineProps<{
  title: string;
  plot: Pick<Plot<unknown>, 'data' | 'error' | 'refetch'>;
  /** The headline figures, by name. */
  figures?: Record<string, string>;
  /** Shown in place of the plot. */
  empty?: string | false;
}>();
const id = useId();
</script>

<template>
  <section :aria-labelledby="id">
    <h2 :id>{{ title }}</h2>
    <template v-if="plot.data">
      <StaleNotice v-if="plot.error" :error="plot.error" @retry="plot.refetch()" />
      <dl v-if="figures">
        <div v-for="(value, name) in figures" :key="name">
          <dt class="muted">{{ name }}</dt>
          <dd class="numeric">{{ value }}</dd>
        </div>
      </dl>
      <p v-if="empty" class="nothing muted">{{ empty }}</p>
      <slot v-else />
    </template>
    <ErrorState v-else-if="plot.error" :error="plot.error" @retry="plot.refetch()" />
    <LoadingState v-else :rows="3" />
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex-direction: column;
  gap: 12px;
  min-width: 0;
  padding: 14px 16px;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
}
dl {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 28px;
}
dt {
  font-size: var(--text-sm);
}
dd {
  font-size: var(--text-xl);
  font-weight: 600;
  line-height: 1.3;
}
.nothing {
  display: grid;
  flex: 1;
  place-items: center;
  min-height: 120px;
  padding: 16px;
  border-radius: var(--radius);
  background: var(--surface-sunken);
  text-align: center;
}
</style>
