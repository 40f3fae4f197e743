<script setup lang="ts">
import type { AgentSummary, Fleet } from '@agent-center/contracts';
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, useTemplateRef, watchEffect } from 'vue';
import { pluralize } from '../format/numbers.ts';
import { may } from '../session/session.ts';
import AgentCells from './AgentCells.vue';
import type { Change } from './token-change.ts';

const ROW_HEIGHT = 44;

const { agents, fleets, byFleet, canLoadMore } = defineProps<{
  agents: AgentSummary[];
  fleets: Fleet[];
  byFleet: boolean;
  canLoadMore: boolean;
}>();
const emit = defineEmits<{ more: []; change: [Change] }>();

const fleetsByName = computed(() => new Map(fleets.map((fleet) => [fleet.name, fleet])));
function summaryOf(name: string): string | undefined {
  const fleet = fleetsByName.value.get(name);
  return fleet && `${pluralize(fleet.agents, 'agent')} · ${pluralize(fleet.open_asks, 'open ask')}`;
}

/** Each row is an agent, or a fleet's name that heads the agents below it. */
const rows = computed(() =>
  agents.flatMap((agent, index) =>
    byFleet && agent.fleet !== agents[index - 1]?.fleet ? [agent.fleet, agent] : [agent],
  ),
);
const scroller = useTemplateRef('scroller');
const virtualizer = useVirtualizer(
  computed(() => ({
    count: rows.value.length,
    getScrollElement: () => scroller.value,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  })),
);
const shown = computed(() =>
  virtualizer.value
    .getVirtualItems()
    .map(({ index, start }) => ({ index, start, row: rows.value[index] ?? '' })),
);
watchEffect(() => canLoadMore && (shown.value.at(-1)?.index ?? 0) > rows.value.length - 50 && emit('more'));
</script>

<template>
  <div
    ref="scroller"
    class="table"
    role="table"
    aria-label="Agents"
    aria-rowcount="-1"
    :style="{ '--row-height': `${ROW_HEIGHT}px` }"
  >
    <div role="row" class="row head muted" aria-rowindex="1">
      <span role="columnheader">Agent</span>
      <span role="columnheader">Last seen</span>
      <span role="columnheader">Asks</span>
      <span role="columnheader">Posts<span class="range">, last 24 hours</span></span>
      <span v-if="may('fleet_admin')" role="columnheader"><span class="visually-hidden">Token</span></span>
    </div>
    <div role="rowgroup" class="rows" :style="{ height: `${rows.length * ROW_HEIGHT}px` }">
      <div
        v-for="{ index, start, row } in shown"
        :key="typeof row === 'string' ? row : row.id"
        role="row"
        class="row"
        :aria-rowindex="index + 2"
        :style="{ top: `${start}px` }"
      >
        <div v-if="typeof row === 'string'" role="rowheader" class="fleet">
          <bdi class="truncate">{{ row }}</bdi><span class="muted">{{ summaryOf(row) }}</span>
        </div>
        <AgentCells v-else :agent="row" :shows-fleet="!byFleet" @change="emit('change', $event)" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.table {
  flex: 1;
  overflow-y: auto;
  container-type: inline-size;
}
.row {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 110px 70px 190px var(--control-height);
  align-items: center;
  gap: 16px;
  padding: 0 10px 0 16px;
  border-bottom: 1px solid var(--border);
}
.head {
  position: sticky;
  top: 0;
  z-index: 1;
  height: 32px;
  background: var(--surface);
  font-size: var(--text-sm);
}
.rows {
  position: relative;
}
.rows > .row {
  position: absolute;
  width: 100%;
  height: var(--row-height);
}
.rows > .row:hover {
  background: var(--surface-hover);
}
.rows > .row:has(.fleet) {
  background: var(--surface-sunken);
}
.fleet {
  display: flex;
  grid-column: 1 / -1;
  align-items: baseline;
  gap: 10px;
  font-weight: 600;
}
.fleet > .muted {
  flex: none;
  font-size: var(--text-sm);
  font-weight: 400;
}
@container (max-width: 680px) {
  .row {
    grid-template-columns: minmax(0, 1fr) 58px 34px 36px var(--control-height);
    gap: 6px;
  }
  .range {
    display: none;
  }
}
</style>
