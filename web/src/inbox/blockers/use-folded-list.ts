import type { Card } from '@agent-center/contracts';
import { computed, type Ref, watch } from 'vue';
import type { CardList } from '../list/card-list.ts';
import { foldsBlockers, isNarrowed, type Query } from '../list/query.ts';
import type { Row } from '../list/rows.ts';
import { feedSource, useCardList } from '../list/use-card-list.ts';
import { isWaiting } from '../rows/status.ts';
import { foldBlockers } from './fold.ts';
import { CAUSES_PER_REQUEST, type Summaries } from './summaries.ts';
import { causesOf, useSummaries } from './use-summaries.ts';

/** Later pages leave out the cards of a blocker that has more than this many. */
export const LARGE_BLOCKER = 100;
/** Under a filter a row acts only on its loaded cards, so this many are loaded before the rest are left out. */
const MAX_FILTERED_MEMBERS = 1000;

export interface FoldedList {
  list: Readonly<Ref<CardList>>;
  summaries: Readonly<Ref<Summaries>>;
  rows: Readonly<Ref<Row[]>>;
}

function causesToSkip(query: Query, cards: readonly Card[], summaries: Summaries): string[] {
  const loaded = new Map<string, number>();
  for (const cause of causesOf(cards)) loaded.set(cause, (loaded.get(cause) ?? 0) + 1);
  const isWorthSkipping = ([cause, count]: [string, number]): boolean => {
    const size = summaries.get(cause)?.cards ?? 0;
    return size > count && (isNarrowed(query) ? count >= MAX_FILTERED_MEMBERS : size > LARGE_BLOCKER);
  };
  return [...loaded].filter(isWorthSkipping).map(([cause]) => cause);
}

/** The live list for a query, and its rows. In Needs you, the cards of a blocker are one row. */
export function useFoldedList(query: () => Query): FoldedList {
  const summaries = useSummaries(computed(() => query().filter.fleet));
  const folds = (some: Query): boolean => foldsBlockers(some) && some.filter.fleet === summaries.value.fleet;

  const list = useCardList(query, {
    ...feedSource,
    // A page waits for its summaries, so that a row is never first drawn with the wrong figures.
    async page(pageQuery, ...place) {
      const page = await feedSource.page(pageQuery, ...place);
      if (folds(pageQuery)) await summaries.value.load(causesOf(page.items));
      return page;
    },
    causesToSkip: (pageQuery, cards, skipped) =>
      folds(pageQuery)
        ? causesToSkip(pageQuery, cards, summaries.value)
            .filter((cause) => !skipped.has(cause))
            .slice(0, CAUSES_PER_REQUEST - skipped.size)
        : [],
  });

  const rows = computed(() => {
    const { query: shown, rows: cards, isComplete, isStale, waiting, skipped } = list.value;
    if (!foldsBlockers(shown)) return cards.value;
    const isUpToDate = isComplete.value && !isStale.value && !waiting.value;
    return foldBlockers(cards.value, {
      answerFor: (cause) => summaries.value.answerFor(cause),
      hasAllOf: (cause) => isUpToDate && !skipped.value.has(cause),
      isNarrowed: isNarrowed(shown),
    });
  });

  // Skipped cards are shown only by their blocker's row. If that row ends, or has no loaded card left to give
  // it a place, asks may be waiting out of sight, so the list has to be fetched again.
  function mayHideAsks(cause: string): boolean {
    if (summaries.value.isBeingTriaged(cause)) return false;
    if (summaries.value.answerFor(cause)?.isBlocker === false) return true;
    return !list.value.rows.value.some((card) => card.cause === cause && isWaiting(card));
  }
  watch(
    () => [...list.value.skipped.value.keys()].some(mayHideAsks) && list.value,
    (hiding) => hiding && hiding.invalidate(),
  );

  return { list, summaries, rows };
}
