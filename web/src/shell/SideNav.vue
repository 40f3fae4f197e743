<script setup lang="ts">
import { computed } from 'vue';
import { VIEWS } from '../inbox/views.ts';
import { runCounts, streamStatus } from '../live/feed.ts';
import { may } from '../session/session.ts';
import BrandMark from './BrandMark.vue';
import NavCount from './NavCount.vue';
import NavLink from './NavLink.vue';
import { isOffered, NOW, PAGES } from './pages.ts';
import SettingsMenu from './SettingsMenu.vue';
import ViewCount from './ViewCount.vue';

const views = computed(() => VIEWS.filter(({ owner }) => !owner || may('responder')));

const STATUSES = { connecting: 'Connecting', live: 'Live', lost: 'Reconnecting', 'signed-out': 'Signed out' };
</script>

<template>
  <nav aria-label="Main">
    <p class="brand"><BrandMark /> Agent Center</p>
    <div class="links">
      <NavLink v-for="view in views" :key="view.path" :to="view.path" :icon="view.icon" :title="view.title">
        <ViewCount :view />
      </NavLink>

      <template v-for="(pages, section) in PAGES" :key="section">
        <p class="section muted">{{ section }}</p>
        <NavLink v-for="{ path, icon, title } in pages.filter(isOffered)" :key="path" :to="path" :icon :title>
          <NavCount
            v-if="path === NOW.path && runCounts"
            :total="runCounts.waiting + runCounts.working"
            :dot="runCounts.waiting ? `${runCounts.waiting} waiting` : undefined"
          />
        </NavLink>
      </template>
    </div>

    <div class="foot">
      <p class="status muted" :class="streamStatus">{{ STATUSES[streamStatus] }}</p>
      <SettingsMenu />
    </div>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  gap: 2px;
  height: 100%;
  padding: 8px 10px 10px;
}

/* Only these scroll, so that the stream's status stays in sight in a short window. */
.links {
  display: flex;
  flex-direction: column;
  gap: 2px;
  margin: -4px -10px 0;
  padding: 4px 10px;
  overflow-y: auto;
}

.brand {
  display: flex;
  flex: none;
  align-items: center;
  gap: 8px;
  height: var(--header-height);
  margin-bottom: 4px;
  padding: 0 5px;
  font-size: 0.875rem;
  font-weight: 600;
  letter-spacing: -0.01em;
}

.section {
  padding: 18px 8px 4px;
  font-size: var(--text-sm);
  font-weight: 500;
}

.foot {
  display: flex;
  align-items: center;
  justify-content: space-between;
  margin-top: auto;
  padding: 12px 0 0 12px;
}

.status {
  display: flex;
  align-items: center;
  gap: 8px;
  font-size: var(--text-sm);
}

.status::before {
  content: '';
  width: 7px;
  height: 7px;
  border-radius: 50%;
  background: var(--warning);
}

.live::before {
  background: var(--success);
}
</style>
