<script setup lang="ts">
import type { Destination } from '@agent-center/contracts';
import { describeSchedule } from '@agent-center/contracts/digest-wording';
import { Ellipsis, Forward, Newspaper, Pencil, Plus, ScrollText, Trash2 } from '@lucide/vue';
import { shallowRef } from 'vue';
import { runAction } from '../api/actions.ts';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import ManagedBadge from '../config/ManagedBadge.vue';
import ManagedWarning from '../config/ManagedWarning.vue';
import CopyBlock from '../connect/CopyBlock.vue';
import { REFRESH_MS } from '../fleet/queries.ts';
import { describeMatch, MIN_PRIORITY_NAMES } from '../rules/match.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import BaseButton from '../ui/BaseButton.vue';
import BaseMenu from '../ui/BaseMenu.vue';
import EmptyState from '../ui/EmptyState.vue';
import FormDialog from '../ui/FormDialog.vue';
import MenuItem from '../ui/MenuItem.vue';
import PageHeader from '../ui/PageHeader.vue';
import RecordList from '../ui/RecordList.vue';
import SecretDialog from '../ui/SecretDialog.vue';
import DestinationDialog from './DestinationDialog.vue';
import FailingBadge from './FailingBadge.vue';
import { KIND_NAMES } from './kinds.ts';
import LastPing from './LastPing.vue';
import PingLog from './PingLog.vue';
import { showTestResult } from './test-result.ts';

const pages = usePages(['destinations'], () => api.call('GET /api/v1/destinations'), REFRESH_MS);
const editing = shallowRef<{ destination?: Destination }>();
const [logOf, deleting] = [shallowRef<Destination>(), shallowRef<Destination>()];
const confirmingTest = shallowRef<Destination>();
const [testingId, secret] = [shallowRef<string>(), shallowRef<string>()];

function describeCards({ match, min_priority, escalations_only, digests_only }: Destination): string {
  if (digests_only) return match.fleet ? `Digests of ${match.fleet} only` : 'Digests only';
  if (escalations_only) return match.fleet ? `Escalations of ${match.fleet} only` : 'Escalations only';
  return `${describeMatch(match)} · ${MIN_PRIORITY_NAMES[min_priority]}`;
}

async function test({ id }: Destination): Promise<void> {
  testingId.value = id;
  await runAction('send a test', 'destinations', async () =>
    showTestResult((await api.call('POST /api/v1/destinations/:id/test', { params: { id } })).body),
  );
  testingId.value = undefined;
}

const sendDigest = ({ id }: Destination): Promise<void> =>
  runAction('send the digest', 'destinations', async () =>
    showTestResult(
      (await api.call('POST /api/v1/destinations/:id/digest', { params: { id } })).body,
      'digest',
    ),
  );

const remove = (): Promise<unknown> =>
  api.call('DELETE /api/v1/destinations/:id', { params: { id: deleting.value?.id ?? '' } });
</script>

<template>
  <PageHeader title="Forwarding">
    <BaseButton variant="primary" :icon="Plus" label="Add a destination" @click="editing = {}"
      >Add</BaseButton
    >
  </PageHeader>
  <RecordList label="Destinations" :pages :key-of="(destination) => destination.id">
    <template #default="{ item }">
      <bdi>{{ item.name }}</bdi>
      <ManagedBadge :id="item.id" kind="destination" />
      <BaseBadge>{{ KIND_NAMES[item.kind] }}</BaseBadge>
      <BaseBadge v-if="item.gone_at" tone="danger">Gone: test it to resume</BaseBadge>
      <FailingBadge v-else :ping="item.last_ping" />
    </template>
    <template #detail="{ item }">
      {{ describeCards(item) }} · {{ item.to?.join(', ') ?? item.host }}
      <template v-if="item.digest">· A digest {{ describeSchedule(item.digest) }}</template>
      <LastPing :ping="item.last_ping" />
    </template>
    <template #end="{ item }">
      <BaseButton
        :label="`Test ${item.name}`"
        :busy="testingId === item.id"
        @click="item.kind === 'pagerduty' ? (confirmingTest = item) : test(item)"
        >Test</BaseButton
      >
      <BaseMenu>
        <template #trigger
          ><BaseButton variant="ghost" :icon="Ellipsis" :label="`Manage ${item.name}`"
        /></template>
        <MenuItem :icon="ScrollText" @select="logOf = item">Show the log</MenuItem>
        <MenuItem v-if="item.kind !== 'pagerduty'" :icon="Newspaper" @select="sendDigest(item)"
          >Send a digest now</MenuItem
        >
        <MenuItem :icon="Pencil" @select="editing = { destination: item }">Edit</MenuItem>
        <MenuItem :icon="Trash2" danger @select="deleting = item">Delete</MenuItem>
      </BaseMenu>
    </template>
    <template #empty>
      <EmptyState :icon="Forward" title="Nothing is forwarded">
        Send the cards that matter to Slack, ntfy, PagerDuty, e-mail or a webhook. A repeat does not ping
        again, and a storm goes as one summary.
      </EmptyState>
    </template>
  </RecordList>

  <DestinationDialog v-if="editing" v-bind="editing" @secret="secret = $event" @close="editing = undefined" />
  <SecretDialog
    v-else-if="secret"
    title="The signing secret"
    description="It is shown only now. Any Standard Webhooks library checks a request with it."
    @close="secret = undefined"
  >
    <CopyBlock :text="secret" label="signing secret" />
  </SecretDialog>
  <PingLog v-if="logOf" :destination="logOf" @close="logOf = undefined" />
  <FormDialog
    v-if="confirmingTest"
    :title="`Test ${confirmingTest.name}?`"
    description="This opens an incident and resolves it at once, which may page whoever is on call."
    verb="Send the test"
    stale="destinations"
    :save="async () => confirmingTest && test(confirmingTest)"
    @close="confirmingTest = undefined"
  />
  <FormDialog
    v-if="deleting"
    danger
    :title="`Delete ${deleting.name}?`"
    :description="`Its address and its log are forgotten.${deleting.kind === 'pagerduty' ? ' Incidents that are open stay open in PagerDuty.' : ''}`"
    verb="Delete"
    stale="destinations"
    :save="remove"
    @close="deleting = undefined"
  >
    <ManagedWarning :id="deleting.id" kind="destination" />
  </FormDialog>
</template>
