<script setup lang="ts">
import {
  BellOff,
  BellRing,
  Bot,
  ChartColumn,
  Forward,
  Plug,
  RadioTower,
  ScrollText,
  Users,
} from '@lucide/vue';
import { computed } from 'vue';
import { VIEWS } from '../inbox/views.ts';
import { streamStatus } from '../live/feed.ts';
import { isAdmin, may, readsAllFleets } from '../session/session.ts';
import BrandMark from './BrandMark.vue';
import NavLink from './NavLink.vue';
import SettingsMenu from './SettingsMenu.vue';
import ViewCount from './ViewCount.vue';

const views = computed(() => VIEWS.filter(({ owner }) => !owner || may('responder')));

const STATUSES = { connecting: 'Connecting', live: 'Live', lost: 'Reconnecting', 'signed-out': 'Signed out' };
</script>

<template>
  <nav aria-label="Main">
    <p class="brand"><BrandMark /> Agent Center</p>
    <NavLink v-for="view in views" :key="view.path" :to="view.path" :icon="view.icon" :title="view.title">
      <ViewCount :view />
    </NavLink>

    <p class="section muted">Fleet</p>
    <NavLink to="/agents" :icon="Bot" title="Agents" />
    <NavLink to="/plots" :icon="ChartColumn" title="Plots" />
    <NavLink v-if="readsAllFleets" to="/channels" :icon="RadioTower" title="Channels" />
    <NavLink v-if="isAdmin" to="/connect" :icon="Plug" title="Connect an agent" />

    <p class="section muted">Team</p>
    <NavLink v-if="isAdmin" to="/people" :icon="Users" title="People" />
    <NavLink to="/rules" :icon="BellOff" title="Rules" />
    <NavLink to="/push" :icon="BellRing" title="Push" />
    <NavLink v-if="isAdmin" to="/forwarding" :icon="Forward" title="Forwarding" />
    <NavLink v-if="isAdmin" to="/audit" :icon="ScrollText" title="Audit log" />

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
