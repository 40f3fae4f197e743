<script setup lang="ts">
import type { AgentIdentity, ChannelReader } from '@agent-center/contracts';
import { SURFACE_CHARS } from '@agent-center/contracts/awareness-basics';
import { useQuery } from '@tanstack/vue-query';
import { shallowRef } from 'vue';
import { api } from '../api/client.ts';
import CopyBlock from '../connect/CopyBlock.vue';
import { exact } from '../format/numbers.ts';
import BaseDialog from '../ui/BaseDialog.vue';
import ChoiceGroup from '../ui/ChoiceGroup.vue';
import ErrorState from '../ui/ErrorState.vue';
import LoadingState from '../ui/LoadingState.vue';

const { agent, reader = undefined } = defineProps<{
  agent: Pick<AgentIdentity, 'name' | 'slug'>;
  /** Without one, it shows the whole surface of all the agent's channels, as a first read would. */
  reader?: ChannelReader;
}>();
defineEmits<{ close: [] }>();

const query = {
  agent: agent.slug,
  reader: reader?.name,
  channels: reader?.channels.length ? reader.channels : undefined,
  max_chars: reader?.max_chars ?? SURFACE_CHARS.default,
  window: reader?.window,
};
const extent = shallowRef<'new' | 'whole'>(reader ? 'new' : 'whole');

const { data, error, refetch } = useQuery({
  queryKey: ['channels', 'surface', query, extent],
  queryFn: async () =>
    (await api.call('GET /api/v1/surface', { query: { ...query, new_only: extent.value === 'new' } })).body,
  gcTime: 0,
});
</script>

<template>
  <BaseDialog
    open
    wide
    :title="`What ${agent.name} would get now`"
    :description="
      reader
        ? 'Looking does not move the reader on.'
        : 'The whole surface of every channel that it may listen on.'
    "
    @update:open="$emit('close')"
  >
    <ChoiceGroup
      v-if="reader"
      v-model="extent"
      label="Extent"
      :choices="{ new: 'Only what is new', whole: 'The whole surface' }"
    />
    <template v-if="data?.text">
      <CopyBlock :text="data.text" label="surface" />
      <p class="muted">
        {{ exact(data.text.length) }} of {{ exact(query.max_chars) }} characters ·
        {{ exact(data.shown) }} shown · {{ exact(data.omitted) }} omitted
      </p>
    </template>
    <p v-else-if="data" class="muted">Nothing: there is no news for this reader.</p>
    <ErrorState v-else-if="error" :error @retry="refetch" />
    <LoadingState v-else :rows="3" />
  </BaseDialog>
</template>
