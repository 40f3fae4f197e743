<script setup lang="ts">
import { KeyRound, Pencil, Plus } from '@lucide/vue';
import { shallowRef } from 'vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import { type AgentGrants, loadGrants } from '../fleet/grants.ts';
import GrantsDialog from '../fleet/GrantsDialog.vue';
import { isAdmin } from '../session/session.ts';
import BaseButton from '../ui/BaseButton.vue';
import BaseInput from '../ui/BaseInput.vue';
import EmptyState from '../ui/EmptyState.vue';
import FormDialog from '../ui/FormDialog.vue';
import RecordList from '../ui/RecordList.vue';
import { describeGrants } from './grant-text.ts';
import SurfaceDialog from './SurfaceDialog.vue';

const { channel } = defineProps<{ channel: string }>();

const pages = usePages(['channels', channel, 'grants'], (cursor) =>
  api.call('GET /api/v1/channels/:channel/grants', { params: { channel }, query: { cursor } }),
);
const [editing, previewed] = [shallowRef<AgentGrants>(), shallowRef<AgentGrants>()];
const isChoosing = shallowRef(false);
const agentName = shallowRef('');

async function editNamedAgent(): Promise<void> {
  const { grants, ...agent } = await loadGrants(agentName.value.trim());
  editing.value = { ...agent, grants: { ...grants, listen: [...new Set([...grants.listen, channel])] } };
}
</script>

<template>
  <p v-if="isAdmin" class="above-records">
    <BaseButton :icon="Plus" @click="isChoosing = true">Grant an agent</BaseButton>
  </p>
  <RecordList label="Grants" :pages :key-of="(agent) => agent.id">
    <template #default="{ item }"><bdi>{{ item.name }}</bdi></template>
    <template #detail="{ item }">{{ describeGrants(item.grants) }}</template>
    <template #end="{ item }">
      <BaseButton v-if="item.grants.listen.length > 0" @click="previewed = item">Show its text</BaseButton>
      <BaseButton
        v-if="isAdmin"
        variant="ghost"
        :icon="Pencil"
        :label="`Edit the grants of ${item.name}`"
        @click="editing = item"
      />
    </template>
    <template #empty><EmptyState :icon="KeyRound" title="No agent has a grant here" /></template>
  </RecordList>
  <FormDialog
    v-if="isChoosing"
    title="Grant an agent"
    verb="Next"
    stale="fleet"
    :save="editNamedAgent"
    @close="isChoosing = false"
  >
    <BaseInput v-model="agentName" label="The agent's name or slug" required autocomplete="off" />
  </FormDialog>
  <GrantsDialog v-else-if="editing" :of="editing" @close="editing = undefined" />
  <SurfaceDialog v-if="previewed" :agent="previewed" @close="previewed = undefined" />
</template>
