import type { Facets, Filter } from '@agent-center/contracts';
import { ME, NO_OWNER, statesIn } from '@agent-center/contracts/feed-query';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { AppWindow, Bot, Boxes, Shapes, SignalHigh, Tag, UserRound } from '@lucide/vue';
import { useQuery, type UseQueryReturnType } from '@tanstack/vue-query';
import { computed } from 'vue';
import { api } from '../../api/client.ts';

export const DIMENSIONS = [
  { name: 'agent', facet: 'agents', label: 'Agent', icon: Bot },
  { name: 'fleet', facet: 'fleets', label: 'Fleet', icon: Boxes },
  { name: 'owner', facet: 'owners', label: 'Owner', icon: UserRound },
  { name: 'priority', facet: 'priorities', label: 'Priority', icon: SignalHigh },
  { name: 'type', facet: 'types', label: 'Type', icon: Shapes },
  { name: 'source_app', facet: 'source_apps', label: 'Source', icon: AppWindow },
  { name: 'tag', facet: 'tags', label: 'Tag', icon: Tag },
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

const OWNER_WORDS = new Map([
  [ME, 'Me'],
  [NO_OWNER, 'Nobody'],
]);

/** The states that a filter lists, as in "open and archived". */
export const statesLabel = (filter: Filter): string => new Intl.ListFormat('en-GB').format(statesIn(filter));

export const ownerLabel = (owner: string): string => OWNER_WORDS.get(owner) ?? shortNameOf(owner);

/** Agents of different fleets can share a name, and then only their slugs tell them apart. */
function withDistinctAgents(facets: Facets): Facets {
  const isShared = (name: string): boolean =>
    facets.agents.filter(({ label }) => label.toLowerCase() === name.toLowerCase()).length > 1;
  const agents = facets.agents.map((each) =>
    isShared(each.label) ? { ...each, label: `${each.label} (${each.value})` } : each,
  );
  return { ...facets, agents };
}

export function useFacets(filter: () => Filter): UseQueryReturnType<Facets, Error> {
  const query = computed(() => ({
    archived: filter().archived,
    snoozed: filter().snoozed,
    state: filter().state,
  }));
  return useQuery({
    queryKey: ['inbox', 'facets', query],
    queryFn: async () =>
      withDistinctAgents(
        (await api.call('GET /api/v1/notifications/facets', { query: query.value })).body as Facets,
      ),
    staleTime: 0,
  });
}
