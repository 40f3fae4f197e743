<script setup lang="ts">
import { refThrottled, useFavicon, useTitle } from '@vueuse/core';
import { computed, onUnmounted, useTemplateRef, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { queryClient } from '../api/queries.ts';
import { exact } from '../format/numbers.ts';
import { VIEWS } from '../inbox/views.ts';
import { counts, streamStatus, useLiveFeed } from '../live/feed.ts';
import { usePush } from '../pings/devices/use-push.ts';
import { identify } from '../session/session.ts';
import { iconFor } from './brand.ts';
import ConnectionBanner from './ConnectionBanner.vue';
import HelpDialog from './HelpDialog.vue';
import { useKeys } from './keys.ts';
import { hasSidebar, isHelpOpen } from './layout.ts';
import NavDrawer from './NavDrawer.vue';
import { PAGES } from './pages.ts';
import SideNav from './SideNav.vue';

const route = useRoute();
const router = useRouter();
const main = useTemplateRef('main');

useLiveFeed();
watch(streamStatus, (status, before) => {
  if (status === 'signed-out') void identify();
  if (status === 'live' && before === 'lost') void queryClient.invalidateQueries();
});

const asks = computed(() => counts.value?.attention_rows ?? 0);
useTitle(
  () =>
    `${asks.value ? `(${exact(asks.value)}) ` : ''}${[route.meta.title, 'Agent Center'].filter(Boolean).join(' · ')}`,
  {
    restoreOnUnmount: false,
  },
);
const announcedAsks = refThrottled(asks, 10_000);
const icon = useFavicon();
watch(asks, (count) => (icon.value = iconFor(count)), { immediate: true });
usePush(asks);

useKeys({
  '?': () => (isHelpOpen.value = true),
  ...Object.fromEntries(
    [...VIEWS, ...Object.values(PAGES).flat()].flatMap(({ path, key }) =>
      key ? [[key, () => router.push(path)]] : [],
    ),
  ),
});

// Clear cached data on sign-out, so that the next person at this browser cannot see it.
onUnmounted(() => {
  queryClient.clear();
  document.querySelector('link[rel=icon]')?.setAttribute('href', iconFor(0));
});
</script>

<template>
  <div class="shell" :class="{ framed: hasSidebar }">
    <button type="button" class="skip" @click="main?.focus()">Skip to content</button>
    <SideNav v-if="hasSidebar" />
    <NavDrawer v-else />
    <main ref="main" tabindex="-1">
      <ConnectionBanner />
      <RouterView />
    </main>
    <HelpDialog />
    <p class="visually-hidden" aria-live="polite" aria-atomic="true">{{ announcedAsks }} waiting on you</p>
  </div>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr);
  height: 100dvh;
}

.framed {
  grid-template-columns: 216px minmax(0, 1fr);
}

main {
  position: relative;
  display: flex;
  flex-direction: column;
  overflow: hidden;
  outline: none;
  background: var(--surface);
}

.framed main {
  margin: 8px 8px 8px 0;
  border: 1px solid var(--border);
  border-radius: var(--radius-lg);
  box-shadow: var(--shadow-sm);
}

.skip {
  position: fixed;
  top: 12px;
  left: 12px;
  z-index: 50;
  padding: 8px 12px;
  border-radius: var(--radius);
  background: var(--surface-raised);
}

.skip:not(:focus) {
  translate: 0 -60px;
}
</style>
