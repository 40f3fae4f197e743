import type { Card, Filter } from '@agent-center/contracts';
import { filterMatcherOf, ME, NO_OWNER } from '@agent-center/contracts/feed-query';
import { matchName } from '@agent-center/contracts/match-name';
import { useMemoize } from '@vueuse/core';
import { type ShallowRef, shallowRef, watch } from 'vue';
import { api } from '../../api/client.ts';
import { feedVersion, onFeedUpdate, streamStarted, streamStatus } from '../../live/feed.ts';
import { ownName } from '../../session/session.ts';
import { CardList, MAX_ARRIVALS, type Source } from './card-list.ts';
import { expected, onChange } from './changes.ts';
import type { Query } from './query.ts';

const FIRST_PAGE = 50;
const LATER_PAGES = 200;
/** Lists that were just left stay live, so that going back to one shows it at once. */
const KEPT_LISTS = 6;

/** The address may name an owner as people type it, such as "Alice" for "viewer:alice". */
function matcherOf(filter: Filter): (card: Card) => boolean {
  const { owner: typed, ...rest } = filter;
  if (!typed || typed === ME || typed === NO_OWNER) return filterMatcherOf(filter, ownName.value);
  const matches = filterMatcherOf(rest);
  const isMeant = useMemoize((name: string) => matchName(typed, [{ name }]).length > 0);
  return (card) => matches(card) && Boolean(card.owner && isMeant(card.owner));
}

export const feedSource: Source = {
  expected,
  matcherOf,
  async page({ filter, order }, cursor, exceptCauses) {
    await streamStarted();
    const version = feedVersion.value;
    const except_cause = exceptCauses?.join() || undefined;
    const query = { ...filter, order, cursor, except_cause, limit: cursor ? LATER_PAGES : FIRST_PAGE };
    return { ...(await api.call('GET /api/v1/notifications', { query })).body, version };
  },
};

/** The live list for a query, which may change. */
export function useCardList(query: () => Query, source = feedSource): Readonly<ShallowRef<CardList>> {
  const lists = new Map<string, CardList>();
  const key = (): string => JSON.stringify(query());

  function open(previous?: CardList): CardList {
    previous?.hold(false);
    const known = previous?.rows.value.slice(0, LATER_PAGES).flatMap(({ id }) => previous.get(id) ?? []);
    const kept = lists.get(key());
    const list = kept ?? new CardList(query(), source, known);
    lists.delete(key());
    lists.set(key(), list);
    if (!kept || list.error.value) void list.retry();
    return list;
  }

  const current = shallowRef(open());
  watch(key, () => (current.value = open(current.value)));

  /** A list that is out of sight is dropped rather than fetched again. */
  function dropUnused(reset: boolean): void {
    for (const [name, list] of lists) {
      const isCostly = reset || lists.size > KEPT_LISTS || list.rows.value.length > MAX_ARRIVALS / 2;
      if (isCostly && list !== current.value) lists.delete(name);
    }
  }

  watch(current, () => dropUnused(false));
  watch(streamStatus, (status) => status === 'live' && current.value.error.value && current.value.retry());
  onFeedUpdate(({ cards, reset, version }) => {
    dropUnused(reset);
    if (reset) current.value.invalidate();
    for (const list of lists.values()) list.receive(cards, version);
  });
  onChange(({ cards, acted }) => {
    for (const list of lists.values()) {
      list.receive(cards);
      if (acted.length > 0) list.settle(acted);
    }
  });
  return current;
}
