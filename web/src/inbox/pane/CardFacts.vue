<script setup lang="ts">
import type { Card, Metadata } from '@agent-center/contracts';
import { byAgent } from '@agent-center/contracts/lifecycle';
import { computed } from 'vue';
import { actorOf } from '../../format/names.ts';
import { fullTime } from '../../format/time.ts';
import { filteredBy } from '../address.ts';
import { safeLink } from '../links.ts';

const { card, metadata = {} } = defineProps<{ card: Card; metadata?: Metadata }>();

const filters = computed(() =>
  [
    { label: 'Type', name: 'type', value: card.type },
    { label: 'Fleet', name: 'fleet', value: card.fleet },
    { label: 'Source', name: 'source_app', value: card.source_app },
  ].filter(({ value }) => value),
);

const entries = computed(() =>
  Object.entries(metadata).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
    return { name, text, url: /\s/.test(text) ? undefined : safeLink(text) };
  }),
);
</script>

<template>
  <section>
    <h3>Details</h3>
    <dl>
      <template v-for="{ label, name, value } in filters" :key="name">
        <dt>{{ label }}</dt>
        <dd>
          <RouterLink class="plain" :to="filteredBy({ [name]: value })" aria-current-value="false"
            ><bdi>{{ value }}</bdi></RouterLink
          >
        </dd>
      </template>
      <template v-if="card.blocked_on">
        <dt>Blocked on</dt>
        <dd>
          <bdi>{{ card.blocked_on }}</bdi>
        </dd>
      </template>
      <template v-if="card.group_key">
        <dt>Group key</dt>
        <dd>
          <code dir="auto">{{ card.group_key }}</code>
        </dd>
      </template>
      <dt>{{ card.occurrences > 1 ? 'Last fired' : 'Fired once' }}</dt>
      <dd>{{ fullTime(card.last_seen_at) }}</dd>
      <template v-if="card.expected_by">
        <dt>Expected by</dt>
        <dd>{{ fullTime(card.expected_by) }}</dd>
      </template>
      <template v-if="card.rule">
        <dt>Rule</dt>
        <dd>
          <RouterLink class="plain" to="/rules"><bdi>{{ card.rule.name }}</bdi></RouterLink>
        </dd>
      </template>
      <template v-if="card.triaged_by">
        <dt>Last handled by</dt>
        <dd>
          <bdi>{{
            card.triaged_by === byAgent(card.agent_slug) ? card.agent_name : actorOf(card.triaged_by)
          }}</bdi>
        </dd>
      </template>
      <template v-if="card.tags.length > 0">
        <dt>Tags</dt>
        <dd class="tags">
          <RouterLink
            v-for="(tag, index) in card.tags"
            :key="index"
            class="truncate"
            dir="auto"
            :to="filteredBy({ tag })"
            aria-current-value="false"
          >
            {{ tag }}
          </RouterLink>
        </dd>
      </template>
    </dl>
  </section>
  <section v-if="entries.length > 0">
    <h3>Metadata</h3>
    <dl>
      <template v-for="{ name, text, url } in entries" :key="name">
        <dt>
          <bdi>{{ name }}</bdi>
        </dt>
        <dd>
          <a v-if="url" :href="url" target="_blank" rel="noopener noreferrer">{{ text }}</a>
          <code v-else dir="auto">{{ text }}</code>
        </dd>
      </template>
    </dl>
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: 7.25rem minmax(0, 1fr);
  align-items: baseline;
  gap: 7px 12px;
  overflow-wrap: anywhere;
}

dt {
  color: var(--text-muted);
}

code {
  white-space: pre-wrap;
}

.tags {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
}

.tags a {
  padding: 2px 9px;
  border: 1px solid var(--border-strong);
  border-radius: 12px;
  color: var(--text-soft);
  font-size: var(--text-sm);
  text-decoration: none;
}

.tags a:hover {
  background: var(--surface-hover);
}
</style>
