<script setup lang="ts">
import type { Erasure } from '@agent-center/contracts';
import { describeErasure, describeKept, describeSent } from '@agent-center/contracts/erasure-wording';
import { actorOf } from '../format/names.ts';
import TimeAgo from '../ui/TimeAgo.vue';
import { isUnfinished } from './use-erasure.ts';

defineProps<{ erasure: Erasure }>();
</script>

<template>
  <div class="report">
    <p :class="{ unfinished: isUnfinished(erasure) }">{{ describeErasure(erasure) }}</p>
    <progress v-if="erasure.status === 'running'" max="100" :value="erasure.percent" aria-label="Progress" />
    <div v-if="erasure.examples.length > 0">
      <p class="muted">Some of the cards:</p>
      <ul>
        <li v-for="{ id, agent_name, title } in erasure.examples" :key="id">
          <RouterLink :to="{ path: '/', query: { card: id } }"
            ><bdi>{{ agent_name }}</bdi>: <bdi>{{ title }}</bdi></RouterLink
          >
        </li>
      </ul>
    </div>
    <div v-if="erasure.destinations.length > 0">
      <p class="warning">It has already been sent to these, and Agent Center cannot erase it there:</p>
      <ul>
        <li v-for="(destination, index) in erasure.destinations" :key="index">
          <bdi>{{ destination.name }}</bdi>
          <template v-if="destination.person"> (<bdi>{{ actorOf(destination.person) }}</bdi>)</template>
          <span class="muted">
            · {{ describeSent(destination) }} · <TimeAgo :time="destination.last_at" />
          </span>
        </li>
      </ul>
    </div>
    <p v-if="describeKept(erasure)" class="warning">{{ describeKept(erasure) }}</p>
  </div>
</template>

<style scoped>
.report {
  display: grid;
  gap: 10px;
  overflow-wrap: anywhere;
}

progress {
  width: 100%;
  accent-color: var(--accent);
}

ul {
  display: grid;
  gap: 6px;
  margin: 6px 0 0;
  padding-left: 20px;
  list-style: disc;
}

.unfinished {
  color: var(--danger);
}

.warning {
  color: var(--warning);
}
</style>
