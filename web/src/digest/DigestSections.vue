<script setup lang="ts">
import type { Digest } from '@agent-center/contracts';
import { describeLoudness } from '@agent-center/contracts/digest-wording';
import { CircleCheck, CircleX, Inbox, OctagonAlert, Sparkle, Volume2 } from '@lucide/vue';
import { exact, pluralize } from '../format/numbers.ts';
import { age, ago, now } from '../format/time.ts';
import PriorityBadge from '../inbox/rows/PriorityBadge.vue';
import BaseBadge from '../ui/BaseBadge.vue';
import DigestRow from './DigestRow.vue';
import DigestSection from './DigestSection.vue';

defineProps<{ digest: Digest }>();

const NOT_COMPARED =
  'The days before this period are no longer counted, so there is nothing to compare it with.';
</script>

<template>
  <DigestSection
    title="Still waiting"
    :icon="Inbox"
    :empty="
      digest.waiting.items.length === 0 &&
      (digest.waiting.asks.count > 0 ? 'Every ask that waits is in a blocker.' : 'Nothing waits on a person.')
    "
  >
    <template #beside>
      <RouterLink v-if="digest.came.waiting.count > 0" :to="digest.came.waiting.path"
        >{{ exact(digest.came.waiting.count) }} from this period</RouterLink
      >
      <RouterLink v-if="digest.waiting.snoozed.count > 0" :to="digest.waiting.snoozed.path" class="second"
        >{{ exact(digest.waiting.snoozed.count) }} snoozed</RouterLink
      >
    </template>
    <DigestRow
      v-for="{ id, path, title, agent_name, priority, at } in digest.waiting.items"
      :key="id"
      :path
      :title
      :source="agent_name"
      :note="age(at, now)"
    >
      <PriorityBadge :priority />
    </DigestRow>
  </DigestSection>

  <DigestSection
    title="Blockers"
    :icon="OctagonAlert"
    :empty="digest.blockers.items.length === 0 && 'No blocker stands, and none cleared.'"
  >
    <template v-if="digest.blockers.count > digest.blockers.items.length" #beside>
      <RouterLink :to="digest.blockers.path">The largest of {{ exact(digest.blockers.count) }}</RouterLink>
    </template>
    <DigestRow
      v-for="{ id, path, title, agents, at, cleared_at } in digest.blockers.items"
      :key="id"
      :path
      :title
      :source="pluralize(agents, 'agent')"
      :note="cleared_at ? ago(cleared_at, now) : age(at, now)"
    >
      <BaseBadge v-if="cleared_at" tone="success">Cleared</BaseBadge>
    </DigestRow>
  </DigestSection>

  <DigestSection
    title="Failed and lost runs"
    :icon="CircleX"
    :empty="digest.runs.items.length === 0 && 'No run failed or was lost.'"
  >
    <DigestRow
      v-for="{ id, path, title, detail, agent_name, state, at } in digest.runs.items"
      :key="id"
      :path
      :title="detail ? `${title} · ${detail}` : title"
      :source="agent_name"
      :note="ago(at, now)"
    >
      <BaseBadge :tone="state === 'failed' ? 'danger' : 'warning'">{{
        state === 'failed' ? 'Failed' : 'Lost'
      }}</BaseBadge>
    </DigestRow>
  </DigestSection>

  <DigestSection
    title="Settled"
    :icon="CircleCheck"
    :empty="digest.settled.items.length === 0 && 'No ask was resolved or archived.'"
  >
    <DigestRow
      v-for="{ id, path, title, agent_name, at } in digest.settled.items"
      :key="id"
      :path
      :title
      :source="agent_name"
      :note="ago(at, now)"
    />
  </DigestSection>

  <DigestSection
    title="New"
    :icon="Sparkle"
    :empty="digest.new.length === 0 && 'Nothing came that had not come before.'"
  >
    <template #beside>Not seen in the two weeks before</template>
    <DigestRow
      v-for="{ id, path, title, agent_name, at } in digest.new"
      :key="id"
      :path
      :title
      :source="agent_name"
      :note="ago(at, now)"
    />
  </DigestSection>

  <DigestSection
    title="Unusually loud"
    :icon="Volume2"
    :empty="
      digest.loud ? digest.loud.length === 0 && 'Nothing fired far more than it usually does.' : NOT_COMPARED
    "
  >
    <DigestRow
      v-for="loud in digest.loud"
      :key="loud.path"
      :path="loud.path"
      :title="loud.title ?? loud.agent_name"
      :source="loud.title ? loud.agent_name : undefined"
      :note="describeLoudness(loud)"
    />
  </DigestSection>
</template>

<style scoped>
.second {
  margin-left: 12px;
}
</style>
