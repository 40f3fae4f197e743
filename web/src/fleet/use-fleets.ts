import type { Fleet } from '@agent-center/contracts';
import { fleetsOf } from '@agent-center/contracts/roles';
import { refDebounced } from '@vueuse/core';
import { computed, type Ref } from 'vue';
import { api } from '../api/client.ts';
import { type Pages, usePages } from '../api/pages.ts';
import { caller } from '../session/session.ts';

/** Null stands for every fleet. */
export function administeredFleets(): string[] | null {
  return caller.value && caller.value.kind !== 'agent' ? fleetsOf(caller.value.roles, 'fleet_admin') : [];
}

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
