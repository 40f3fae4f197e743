import type { Category, Counts, Order, State, StateCounts } from '@agent-center/contracts';
import { Activity, AlarmClock, Archive, Inbox, Layers } from '@lucide/vue';
import type { Component } from 'vue';

export interface View {
  path: string;
  title: string;
  icon: Component;
  state: State;
  category?: Category;
  /** Unless the person chooses another. */
  order: Order;
}

export const NEEDS_YOU: View = {
  path: '/',
  title: 'Needs you',
  icon: Inbox,
  state: 'open',
  category: 'attention',
  order: 'priority',
};
export const ACTIVITY: View = {
  path: '/activity',
  title: 'Activity',
  icon: Activity,
  state: 'open',
  category: 'activity',
  order: 'recent',
};

export const VIEWS: View[] = [
  NEEDS_YOU,
  ACTIVITY,
  { path: '/all', title: 'All', icon: Layers, state: 'open', order: 'recent' },
  { path: '/snoozed', title: 'Snoozed', icon: AlarmClock, state: 'snoozed', order: 'waking' },
  { path: '/archived', title: 'Archived', icon: Archive, state: 'archived', order: 'archived' },
];

/** How many cards the view has. */
export function totalIn(
  { state, category }: View,
  counts?: Counts,
  states?: StateCounts,
): number | undefined {
  return category ? counts?.[category] : states?.[state];
}

/** How many rows the view has, where a blocker is one. */
export function rowsIn(view: View, counts?: Counts, states?: StateCounts): number | undefined {
  return view === NEEDS_YOU ? counts?.attention_rows : totalIn(view, counts, states);
}
