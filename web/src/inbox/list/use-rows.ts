import { computed, type Ref, watchEffect } from 'vue';
import type { CardList } from './card-list.ts';
import { foldBlockers, type Row } from './rows.ts';

/** A blocker's cards can be anywhere in the list, so this many are fetched without waiting for a scroll. */
const EAGER_CARDS = 2000;

export function useRows(list: Readonly<Ref<CardList>>, folds: () => boolean): Readonly<Ref<Row[]>> {
  watchEffect(() => {
    const { rows, isLoading, error } = list.value;
    if (folds() && rows.value.length < EAGER_CARDS && !isLoading.value && !error.value)
      void list.value.loadMore();
  });
  return computed(() => (folds() ? foldBlockers(list.value.rows.value) : list.value.rows.value));
}
