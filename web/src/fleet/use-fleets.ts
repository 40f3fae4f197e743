import type { Fleet } from '@agent-center/contracts';
import { refDebounced } from '@vueuse/core';
import { computed, type Ref } from 'vue';
import { api } from '../api/client.ts';
import { type Pages, usePages } from '../api/pages.ts';

/** The fleets whose names hold the text. The server searches, since there may be more than a page can list. */
export function useFleets(text: Readonly<Ref<string>>): Pages<Fleet> {
  const q = refDebounced(
    computed(() => text.value.trim() || undefined),
    150,
  );
  return usePages(
    () => ['fleet', 'fleets', q.value],
    (cursor) => api.call('GET /api/v1/fleets', { query: { q: q.value, limit: 100, cursor } }),
  );
}
