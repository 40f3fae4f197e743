import { isCause } from '@agent-center/contracts/blockers';
import { useQuery } from '@tanstack/vue-query';
import { computed, type Ref, watch, watchEffect } from 'vue';
import { api, hasStatus } from '../../api/client.ts';
import type { Cursor } from '../cursor.ts';
import { foldsBlockers, isNarrowed } from '../list/query.ts';
import { blockerIdOf, blockerKeyIn, type BlockerRow, isBlockerRow } from '../list/rows.ts';
import { summarisedRow } from './fold.ts';
import type { FoldedList } from './use-folded-list.ts';

/** How far down the list to look for the last ask of a blocker that has ended. */
const MAX_SEARCHED = 2000;

export type BlockerPage =
  | { shows: 'blocker'; row: BlockerRow }
  | { shows: 'last-ask'; id: string }
  /** `isCleared` is false if one ask may be left that the list does not have. */
  | { shows: 'ended'; isCleared: boolean }
  | { shows: 'error'; error: unknown; retry(): void }
  | { shows: 'loading' };

export interface OpenBlocker {
  cause: Readonly<Ref<string | undefined>>;
  /** Undefined unless the address names a blocker. */
  page: Readonly<Ref<BlockerPage | undefined>>;
}

const isCardId = (key: string | undefined): boolean => /^\d+$/.test(key ?? '');

function nullIfMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** The cause that a card's id or a merged cause leads to now, if any. */
async function causeBehind(key: string): Promise<string | null> {
  const params = { id: key };
  const blocker = await api.call('GET /api/v1/blockers/:id', { params }).catch(nullIfMissing);
  if (blocker || !isCardId(key)) return blocker?.body.cause ?? null;
  const card = await api.call('GET /api/v1/notifications/:id', { params }).catch(nullIfMissing);
  return card?.body.cause ?? null;
}

/** What the pane shows for a blocker's id, whether or not the list has its row. */
export function useOpenBlocker(cursor: Cursor, { list, summaries, rows }: FoldedList): OpenBlocker {
  const key = computed(() => blockerKeyIn(cursor.openId.value));
  const cause = computed(() => (isCause(key.value) ? key.value : undefined));

  const row = computed(() => (foldsBlockers(list.value.query) ? rows.value[cursor.index.value] : undefined));
  const hasEnded = computed(() => {
    if (!cause.value || row.value || summaries.value.isBeingTriaged(cause.value)) return false;
    return summaries.value.answerFor(cause.value)?.isBlocker === false;
  });

  // A blocker that seems to have ended may have been merged, and its pings still link to its own cause.
  const lookup = useQuery({
    queryKey: ['inbox', 'cause', key],
    enabled: () => isCardId(key.value) || hasEnded.value,
    staleTime: 0,
    gcTime: 0,
    queryFn: ({ queryKey }) => causeBehind(String(queryKey[2])),
  });
  watch(lookup.data, (found) => found && key.value && cursor.moveTo(blockerIdOf(found)));

  const isSearching = (): boolean => {
    const { isComplete, error, rows: cards } = list.value;
    if (!hasEnded.value) return false;
    return (
      lookup.isFetching.value || (!isComplete.value && !error.value && cards.value.length < MAX_SEARCHED)
    );
  };

  function pageOfCause(open: string): BlockerPage {
    const { query, isComplete } = list.value;
    if (row.value)
      return isBlockerRow(row.value)
        ? { shows: 'blocker', row: row.value }
        : { shows: 'last-ask', id: row.value.id };

    const summary = summaries.value.get(open);
    if (summary) return { shows: 'blocker', row: summarisedRow(summary) };
    if (summaries.value.answerFor(open))
      return isSearching()
        ? { shows: 'loading' }
        : { shows: 'ended', isCleared: isComplete.value && foldsBlockers(query) && !isNarrowed(query) };
    const error = summaries.value.error.value;
    return error
      ? { shows: 'error', error, retry: () => void summaries.value.load([open]) }
      : { shows: 'loading' };
  }

  const page = computed((): BlockerPage | undefined => {
    if (key.value === undefined) return undefined;
    if (cause.value) return pageOfCause(cause.value);
    if (lookup.error.value)
      return { shows: 'error', error: lookup.error.value, retry: () => void lookup.refetch() };
    return isCardId(key.value) && lookup.data.value !== null
      ? { shows: 'loading' }
      : { shows: 'ended', isCleared: false };
  });

  watchEffect(() => {
    if (isSearching() && !lookup.isFetching.value && !list.value.isLoading.value) void list.value.loadMore();
  });

  return { cause, page };
}
