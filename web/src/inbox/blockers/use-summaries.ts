import type { Blocker, Card } from '@agent-center/contracts';
import { useIntervalFn, useThrottleFn } from '@vueuse/core';
import { computed, type Ref, watch } from 'vue';
import { api } from '../../api/client.ts';
import { onFeedUpdate, streamStarted } from '../../live/feed.ts';
import { onChange } from '../list/changes.ts';
import { CAUSES_PER_REQUEST, Summaries } from './summaries.ts';

const REFRESH_MS = 500;
const RETRY_MS = 5000;

export const causesOf = (cards: readonly Card[]): string[] => cards.flatMap(({ cause }) => cause ?? []);

export async function fetchSummaries(causes: string[], fleet: string | undefined): Promise<Blocker[]> {
  await streamStarted();
  const query = { cause: causes.join(), fleet, limit: CAUSES_PER_REQUEST };
  return (await api.call('GET /api/v1/blockers', { query })).body.items;
}

/** Each fleet's part of a blocker has its own figures, so another fleet starts with no summaries. */
export function useSummaries(fleet: Readonly<Ref<string | undefined>>): Readonly<Ref<Summaries>> {
  return computed(() => {
    const name = fleet.value;
    return new Summaries(name, (causes) => fetchSummaries(causes, name));
  });
}

/** Keeps the summaries of the `wanted` causes up to date while the calling component is mounted. */
export function useLiveSummaries(summaries: Readonly<Ref<Summaries>>, wanted: () => string[]): void {
  const causes = computed(() => new Set(wanted()));
  let isRefreshing = false;
  let isDue = false;

  // A slow server gets one refresh at a time, rather than a queue of them.
  async function refresh(): Promise<void> {
    isDue = isRefreshing;
    if (isRefreshing) return;
    isRefreshing = true;
    summaries.value.prune(causes.value);
    await summaries.value.load(causes.value);
    isRefreshing = false;
    if (isDue) void refreshSoon();
  }
  const refreshSoon = useThrottleFn(refresh, REFRESH_MS, true);

  function noteChanges(cards: readonly Card[]): void {
    if (cards.length === 0) return;
    summaries.value.outdate(causesOf(cards));
    void refreshSoon();
  }

  watch([summaries, causes], () => refreshSoon(), { immediate: true });
  useIntervalFn(() => summaries.value.error.value && refreshSoon(), RETRY_MS);
  onChange(({ cards }) => noteChanges(cards));
  onFeedUpdate(({ cards, reset, timelines }) => {
    noteChanges(cards);
    // A note on a blocker changes none of its cards.
    if (!reset && !timelines?.noted.length) return;
    summaries.value.outdate(reset ? undefined : timelines?.noted);
    void refreshSoon();
  });
}
