<script setup lang="ts">
import type { PersonSummary } from '@agent-center/contracts';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { describeRoles } from '@agent-center/contracts/roles';
import { Users } from '@lucide/vue';
import { shallowRef } from 'vue';
import { api } from '../api/client.ts';
import { usePages } from '../api/pages.ts';
import { pluralize } from '../format/numbers.ts';
import { ownName } from '../session/session.ts';
import BaseBadge from '../ui/BaseBadge.vue';
import BaseButton from '../ui/BaseButton.vue';
import EmptyState from '../ui/EmptyState.vue';
import PageHeader from '../ui/PageHeader.vue';
import RecordList from '../ui/RecordList.vue';
import TimeAgo from '../ui/TimeAgo.vue';
import SignOutDialog from './SignOutDialog.vue';
import { KIND_NAMES, STATUS_NAMES } from './wording.ts';

const pages = usePages(['people'], () => api.call('GET /api/v1/people'));
const leaving = shallowRef<PersonSummary>();

function factsOf({ kind, is_admin, roles, asks, sessions, devices }: PersonSummary): string {
  return [
    KIND_NAMES[kind],
    is_admin ? 'admin of everything' : describeRoles(roles),
    asks > 0 && `owns ${pluralize(asks, 'ask')}`,
    pluralize(sessions, 'session'),
    devices.length > 0 ? `${pluralize(devices.length, 'device')} (${devices.join(', ')})` : 'no devices',
  ]
    .filter(Boolean)
    .join(' · ');
}

const hasAnythingToEnd = ({ kind, status, sessions, devices }: PersonSummary): boolean =>
  sessions > 0 || devices.length > 0 || (kind !== 'admin' && status === 'active');
</script>

<template>
  <PageHeader title="People" />
  <RecordList label="People" :pages :key-of="(person) => person.name">
    <template #default="{ item }">
      <bdi>{{ shortNameOf(item.name) }}</bdi>
      <BaseBadge v-if="item.name === ownName">You</BaseBadge>
      <BaseBadge v-if="item.status !== 'active'" tone="danger">{{ STATUS_NAMES[item.status] }}</BaseBadge>
    </template>
    <template #detail="{ item }">
      {{ factsOf(item) }}
      <template v-if="item.signed_on_at"> · Signed on <TimeAgo :time="item.signed_on_at" /></template>
    </template>
    <template #end="{ item }">
      <BaseButton
        v-if="hasAnythingToEnd(item)"
        :aria-label="`Sign out ${shortNameOf(item.name)}`"
        @click="leaving = item"
      >
        Sign out
      </BaseButton>
    </template>
    <template #empty>
      <EmptyState :icon="Users" title="Nobody yet">
        Viewers, and everyone who uses single sign-on, are listed here.
      </EmptyState>
    </template>
  </RecordList>
  <SignOutDialog v-if="leaving" :person="leaving" @close="leaving = undefined" />
</template>
