<script setup lang="ts">
import { ArrowRight } from '@lucide/vue';
import { compact, exact } from '../../format/numbers.ts';
import TimeAgo from '../../ui/TimeAgo.vue';
import { useCardList } from '../list/use-card-list.ts';
import AgentAvatar from '../rows/AgentAvatar.vue';
import { ACTIVITY } from '../views.ts';

defineProps<{ unread: number }>();

const list = useCardList(() => ({ filter: { category: 'activity', unread: true }, order: 'recent' }));
</script>

<template>
  <section class="activity" aria-label="New activity">
    <RouterLink
      v-for="card in list.rows.value.slice(0, 3)"
      :key="card.id"
      :to="{ path: ACTIVITY.path, query: { card: card.id } }"
    >
      <AgentAvatar :name="card.agent_name" />
      <span class="text">
        <bdi class="title truncate">{{ card.title }}</bdi>
        <span class="byline muted truncate"
          ><bdi>{{ card.agent_name }}</bdi> · <TimeAgo :time="card.last_seen_at"
        /></span>
      </span>
      <span v-if="card.occurrences > 1" class="count numeric">×{{ compact(card.occurrences) }}</span>
    </RouterLink>
    <RouterLink class="all" :to="ACTIVITY.path"
      >See {{ exact(unread) }} new in Activity <ArrowRight
    /></RouterLink>
  </section>
</template>

<style scoped>
.activity {
  width: 400px;
  max-width: 100%;
  margin-top: 6px;
  overflow: hidden;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius-lg);
  box-shadow: var(--shadow-sm);
  text-align: left;
  animation: rise 160ms ease-out;
}

a {
  display: flex;
  align-items: center;
  gap: 10px;
  padding: 9px 14px;
  border-bottom: 1px solid var(--border);
  outline-offset: -2px;
  color: inherit;
  text-decoration: none;
}

a:hover {
  background: var(--surface-hover);
}

.text {
  display: grid;
  flex: 1;
}

.title,
.count {
  font-weight: 580;
  text-align: left;
}

.byline,
.count {
  font-size: var(--text-sm);
}

.all {
  justify-content: center;
  gap: 6px;
  border: 0;
  background: var(--accent-soft);
  color: var(--accent-text);
  font-weight: 550;
}
</style>
