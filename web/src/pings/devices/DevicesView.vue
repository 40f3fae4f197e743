<script setup lang="ts">
import type { Device } from '@agent-center/contracts';
import { BellRing, Pencil, Trash2 } from '@lucide/vue';
import { shallowRef } from 'vue';
import { runAction } from '../../api/actions.ts';
import { api } from '../../api/client.ts';
import { usePages } from '../../api/pages.ts';
import { REFRESH_MS } from '../../fleet/queries.ts';
import FailingBadge from '../FailingBadge.vue';
import LastPing from '../LastPing.vue';
import { showTestResult } from '../test-result.ts';
import { describeMatch, MIN_PRIORITY_NAMES } from '../../rules/match.ts';
import BaseBadge from '../../ui/BaseBadge.vue';
import BaseButton from '../../ui/BaseButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import PageHeader from '../../ui/PageHeader.vue';
import RecordList from '../../ui/RecordList.vue';
import DeviceDialog from './DeviceDialog.vue';
import { canPush, deviceId, turnOffPush, turnOnPush } from './subscription.ts';

const pages = usePages(['devices'], () => api.call('GET /api/v1/devices'), REFRESH_MS);
const editing = shallowRef<Device>();
/** The id of the device that is being tested, or "new" while this browser is being registered. */
const busy = shallowRef<string>();

async function whileBusy(id: string, description: string, run: () => Promise<unknown>): Promise<void> {
  busy.value = id;
  await runAction(description, 'devices', run);
  busy.value = undefined;
}

const test = ({ id }: Device): Promise<void> =>
  whileBusy(id, 'send a test', async () =>
    showTestResult((await api.call('POST /api/v1/devices/:id/test', { params: { id } })).body),
  );

const remove = ({ id }: Device): Promise<void> =>
  runAction('remove the device', 'devices', () =>
    id === deviceId.value ? turnOffPush() : api.call('DELETE /api/v1/devices/:id', { params: { id } }),
  );
</script>

<template>
  <PageHeader title="Push">
    <BaseButton
      v-if="canPush && pages.items?.every(({ id }) => id !== deviceId)"
      variant="primary"
      :icon="BellRing"
      :busy="busy === 'new'"
      @click="whileBusy('new', 'turn on push', turnOnPush)"
    >
      Push to this device
    </BaseButton>
  </PageHeader>
  <RecordList label="Devices" :pages :key-of="(device) => device.id">
    <template #default="{ item }">
      <bdi>{{ item.name }}</bdi>
      <BaseBadge v-if="item.id === deviceId" tone="accent">This device</BaseBadge>
      <FailingBadge :ping="item.last_ping" />
    </template>
    <template #detail="{ item: { match, min_priority, quiet_hours: quiet, last_ping } }">
      {{ describeMatch(match) }} · {{ MIN_PRIORITY_NAMES[min_priority] }}
      {{ quiet && `· Quiet from ${quiet.from} to ${quiet.to}, ${quiet.time_zone}` }}
      <LastPing :ping="last_ping" />
    </template>
    <template #end="{ item }">
      <BaseButton :label="`Test ${item.name}`" :busy="busy === item.id" @click="test(item)">Test</BaseButton>
      <BaseButton variant="ghost" :icon="Pencil" :label="`Edit ${item.name}`" @click="editing = item" />
      <BaseButton variant="ghost" :icon="Trash2" :label="`Remove ${item.name}`" @click="remove(item)" />
    </template>
    <template #empty>
      <EmptyState :icon="BellRing" title="No device gets pushes">
        <template v-if="canPush">Get urgent cards on this device, even with the dashboard closed.</template>
        <template v-else>
          This browser cannot take them here. Push needs https, and on an iPhone or iPad the dashboard must be
          added to the Home Screen.
        </template>
      </EmptyState>
    </template>
  </RecordList>
  <DeviceDialog v-if="editing" :device="editing" @close="editing = undefined" />
</template>
