<script setup lang="ts">
import type { Ping } from '@agent-center/contracts';
import TimeAgo from '../ui/TimeAgo.vue';

defineProps<{ ping: Ping | null }>();
</script>

<template>
  <span v-if="!ping">No ping in the last seven days</span>
  <span v-else-if="ping.status === 'sent'">Last pinged <TimeAgo :time="ping.created_at" /></span>
  <span v-else class="failing">
    The last ping, <TimeAgo :time="ping.created_at" />,
    {{ ping.status === 'failed' ? 'failed' : 'is being retried' }}: {{ ping.detail }}
  </span>
</template>

<style scoped>
span {
  display: block;
}

.failing {
  color: var(--danger);
}
</style>
