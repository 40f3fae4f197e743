import type { CardTime, Filter, Period } from '@agent-center/contracts';
import { CATEGORIES } from '@agent-center/contracts/card-state';
import { CARD_TIMES, ME, NO_OWNER, ordersFor, statesIn } from '@agent-center/contracts/feed-query';
import type { LocationQuery, RouteLocationRaw } from 'vue-router';
import { router } from '../router.ts';
import type { Query } from './list/query.ts';
import { blockerIdOf } from './list/rows.ts';
import { NEEDS_YOU, type View } from './views.ts';

/** The URL's parameters have the names of the API's. */
export const FILTER_NAMES = [
  'q',
  'agent',
  'fleet',
  'priority',
  'type',
  'source_app',
  'tag',
  'owner',
  'unread',
  'category',
  'state',
  'since',
  'until',
  'time',
] as const;
export type FilterName = (typeof FILTER_NAMES)[number];
type Parameters = Partial<Record<FilterName | 'order' | 'card' | 'run', string>>;

export function parameter(query: LocationQuery, name: keyof Parameters): string | undefined {
  return [query[name]].flat()[0]?.trim() || undefined;
}

/** A view of open cards can be widened to other states. */
function statesOfView({ state }: View, typed: string | undefined): Filter {
  return state === 'open' ? { state: typed?.replace(/[\s,]+/g, ',') } : { [state]: true };
}

/** The times to which a period can apply in a list with this filter. */
export const timesFor = (filter: Filter): CardTime[] =>
  CARD_TIMES.filter((time) => time !== 'archived_at' || statesIn(filter).includes('archived'));

/** Values are folded as the server folds them, so that a URL typed by hand also matches live cards. */
export function queryOf(view: View, url: LocationQuery, period: Period): Query {
  const folded = (name: keyof Parameters): string | undefined =>
    parameter(url, name)?.normalize().toLowerCase();
  const states = statesOfView(view, folded('state'));
  const hasPeriod = period.since ?? period.until;
  return {
    order: ordersFor(states).find((order) => order === folded('order')) ?? view.order,
    filter: {
      ...states,
      ...period,
      time: timesFor(states).find((time) => hasPeriod && time === folded('time')),
      category: view.category ?? CATEGORIES.find((category) => category === folded('category')),
      q: parameter(url, 'q'),
      agent: folded('agent'),
      fleet: folded('fleet'),
      priority: folded('priority') as Filter['priority'],
      type: folded('type'),
      source_app: parameter(url, 'source_app'),
      tag: parameter(url, 'tag'),
      owner: view.owner ?? [ME, NO_OWNER].find((word) => word === folded('owner')) ?? parameter(url, 'owner'),
      unread: /^(true|1|yes|on)$/.test(folded('unread') ?? '') || undefined,
    },
  };
}

export const isFiltered = (filter: Filter): boolean => FILTER_NAMES.some((name) => filter[name]);

/** The filter without what the view itself sets. */
export const chosenIn = (view: View, filter: Filter): Filter => ({
  ...filter,
  ...(view.owner && { owner: undefined }),
  ...(view.category && { category: undefined }),
});

/** This view with some parameters changed. Undefined removes one. */
export function hereWith(changes: Parameters): RouteLocationRaw {
  const { path, query } = router.currentRoute.value;
  return { path, query: { ...query, ...changes } };
}

/** The entry before this one in the browser's history, if it is this same list, with or without a row open. */
export function previousEntryOfThisList(opens: 'card' | 'run'): string | undefined {
  const { back } = router.options.history.state;
  if (typeof back !== 'string') return undefined;
  const [previous, current] = [router.resolve(back), router.currentRoute.value].map(
    ({ path, query }) => router.resolve({ path, query: { ...query, [opens]: undefined } }).fullPath,
  );
  return previous === current ? back : undefined;
}

/** A blocker's page. Of the filters it keeps only the fleet, so that the row is not cut down. */
export function blockerPage(cause: string): RouteLocationRaw {
  const { fleet } = router.currentRoute.value.query;
  return { path: NEEDS_YOU.path, query: { fleet, card: blockerIdOf(cause) } };
}

export const filteredBy = (changes: Parameters): RouteLocationRaw =>
  hereWith({ ...changes, card: undefined });

export const unfiltered = (): RouteLocationRaw =>
  filteredBy(Object.fromEntries(FILTER_NAMES.map((name) => [name, undefined])));
