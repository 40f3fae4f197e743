<script setup lang="ts">
import type { ChannelReader } from '@agent-center/contracts';
import { Glasses } from '@lucide/vue';
import { shallowRef } from 'vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import { exact } from '../format/numbers.ts';
import { age, now } from '../format/time.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import BaseButton from '../ui/BaseButton.vue';
import EmptyState from '../ui/EmptyState.vue';
import RecordList from '../ui/RecordList.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import SurfaceDialog from './SurfaceDialog.vue';

const { channel } = defineProps<{ channel: string }>();

// The list is polled, because an acknowledgement changes no signal and so is not on the stream.
const pages = usePages(
  ['channels', channel, 'readers'],
  (cursor) => api.call('GET /api/v1/channels/:channel/readers', { params: { channel }, query: { cursor } }),
  3000,
);
const previewed = shallowRef<ChannelReader>();

function lagOf({ behind, behind_since }: ChannelReader): string {
  const waited = behind_since ? age(behind_since, now.value) : 'now';
  return `${exact(behind)} behind${waited === 'now' ? '' : `, for ${waited}`}`;
}
</script>

<template>
  <RecordList
    label="Readers"
    :pages
    :key-of="({ agent, name, acknowledged_at }) => `${agent ?? acknowledged_at} ${name}`"
  >
    <template #default="{ item }">
      <bdi>{{ item.agent ?? 'A person' }} / {{ item.name }}</bdi>
      <BaseBadge :tone="item.behind ? 'warning' : 'success'">{{
        item.behind ? lagOf(item) : 'Up to date'
      }}</BaseBadge>
    </template>
    <template #detail="{ item }">
      Last read <TimeAgo :time="item.acknowledged_at" /> · At most {{ exact(item.max_chars) }} characters
    </template>
    <template #end="{ item }"
      ><BaseButton v-if="item.agent" @click="previewed = item">Show its text</BaseButton></template
    >
    <template #empty>
      <EmptyState :icon="Glasses" title="No readers"
        >A reader appears once it acknowledges a surface. Until then, Grants shows the text that an agent
        would get.</EmptyState
      >
    </template>
  </RecordList>
  <SurfaceDialog
    v-if="previewed?.agent"
    :agent="{ name: previewed.agent, slug: previewed.agent }"
    :reader="previewed"
    @close="previewed = undefined"
  />
</template>
