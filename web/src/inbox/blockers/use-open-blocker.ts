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
const isCause = (key: string | undefined): boolean => /^[a-z]+\.[^,]{1,200}$/.test(key ?? '');

function nullIfMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** The cause of the blocker that a card is or was in. Null if the card is gone. */
async function causeBehind(id: string): Promise<string | null> {
  const params = { id };
  const found =
    (await api.call('GET /api/v1/blockers/:id', { params }).catch(nullIfMissing)) ??
    (await api.call('GET /api/v1/notifications/:id', { params }).catch(nullIfMissing));
  return found?.body.cause ?? null;
}

/** What the pane shows for a blocker's id, whether or not the list has its row. */
export function useOpenBlocker(cursor: Cursor, { list, summaries, rows }: FoldedList): OpenBlocker {
  const key = computed(() => blockerKeyIn(cursor.openId.value));
  const cause = computed(() => (isCause(key.value) ? key.value : undefined));

  const lookup = useQuery({
    queryKey: ['inbox', 'cause', key],
    enabled: () => isCardId(key.value),
    gcTime: 0,
    queryFn: ({ queryKey }) => causeBehind(String(queryKey[2])),
  });
  watch(lookup.data, (found) => found && isCardId(key.value) && cursor.moveTo(blockerIdOf(found)));

  const isSearching = (): boolean => {
    const { isComplete, error, rows: cards } = list.value;
    return !isComplete.value && !error.value && cards.value.length < MAX_SEARCHED;
  };

  function pageOfCause(open: string): BlockerPage {
    const { query, isComplete } = list.value;
    const row = foldsBlockers(query) ? rows.value[cursor.index.value] : undefined;
    if (row) return isBlockerRow(row) ? { shows: 'blocker', row } : { shows: 'last-ask', id: row.id };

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
    const hasEnded = cause.value && summaries.value.answerFor(cause.value)?.isBlocker === false;
    if (hasEnded && page.value?.shows === 'loading' && !list.value.isLoading.value)
      void list.value.loadMore();
  });

  return { cause, page };
}
