import { statesIn } from '@agent-center/contracts/feed-query';
import { useQuery } from '@tanstack/vue-query';
import { computed, type Ref } from 'vue';
import { api } from '../../api/client.ts';
import type { Row } from '../list/rows.ts';
import { type Traits, traitsOf } from './actions.ts';
import { filterOf, isAmong, type Matching } from './matching.ts';

const MAX_PAGE = 200;

async function fetchHasUnread(matching: Matching): Promise<boolean> {
  const { except_ids = [], except_causes, ...filter } = filterOf(matching);
  const limit = Math.min(MAX_PAGE, except_ids.length + 1);
  const query = { ...filter, unread: true, except_cause: except_causes?.join() || undefined, limit };
  const { items, next_cursor } = (await api.call('GET /api/v1/notifications', { query })).body;
  return next_cursor !== null || items.some((card) => isAmong(matching, card));
}

/** The traits of some rows, or with `matching`, those of all the cards that match, whether or not they are loaded. */
export function useTraits(
  rows: Readonly<Ref<Row[]>>,
  matching: Readonly<Ref<Matching | undefined>>,
): Readonly<Ref<Traits>> {
  const loaded = computed(() => traitsOf(rows.value));
  const { data: hasUnread } = useQuery({
    queryKey: computed(() => ['inbox', 'has-unread', matching.value && filterOf(matching.value)]),
    enabled: () => Boolean(matching.value) && !loaded.value.hasUnread,
    staleTime: 0,
    gcTime: 0,
    queryFn: () => (matching.value ? fetchHasUnread(matching.value) : true),
  });

  return computed(() => {
    if (!matching.value) return loaded.value;
    const states = statesIn(matching.value.list.query.filter);
    return {
      hasArchived: states.includes('archived'),
      hasUnarchived: states.some((state) => state !== 'archived'),
      hasSnoozed: states.includes('snoozed'),
      hasUnread: loaded.value.hasUnread || (hasUnread.value ?? true),
    };
  });
}
