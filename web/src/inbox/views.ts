import type { Category, Counts, Order, State, StateCounts } from '@agent-center/contracts';
import { Activity, AlarmClock, Archive, Inbox, Layers, UserCheck } from '@lucide/vue';
import type { Component } from 'vue';

export interface View {
  path: string;
  title: string;
  /** The key that goes to it. */
  key: string;
  icon: Component;
  state: State;
  category?: Category;
  owner?: 'me';
  /** Unless the person chooses another. */
  order: Order;
}

export const NEEDS_YOU: View = {
  path: '/',
  title: 'Needs you',
  key: '1',
  icon: Inbox,
  state: 'open',
  category: 'attention',
  order: 'priority',
};
export const MINE: View = {
  ...NEEDS_YOU,
  path: '/mine',
  title: 'Mine',
  key: '6',
  icon: UserCheck,
  owner: 'me',
};
export const ACTIVITY: View = {
  path: '/activity',
  title: 'Activity',
  key: '2',
  icon: Activity,
  state: 'open',
  category: 'activity',
  order: 'recent',
};

export const VIEWS: View[] = [
  NEEDS_YOU,
  MINE,
  ACTIVITY,
  { path: '/all', title: 'All', key: '3', icon: Layers, state: 'open', order: 'recent' },
  { path: '/snoozed', title: 'Snoozed', key: '4', icon: AlarmClock, state: 'snoozed', order: 'waking' },
  { path: '/archived', title: 'Archived', key: '5', icon: Archive, state: 'archived', order: 'archived' },
];

/** How many cards the view has. Mine is counted as Needs you, of which it is a filter. */
export function totalIn(
  { state, category }: View,
  counts?: Counts,
  states?: StateCounts,
): number | undefined {
  return category ? counts?.[category] : states?.[state];
}

/** How many rows the view has, where a blocker is one. */
export function rowsIn(view: View, counts?: Counts, states?: StateCounts, mine?: number): number | undefined {
  if (view === MINE) return mine;
  return view === NEEDS_YOU ? counts?.attention_rows : totalIn(view, counts, states);
}
