import type { State } from '@agent-center/contracts';
import type { RouteLocationRaw } from 'vue-router';

export const runPage = (id: string): RouteLocationRaw => ({ path: '/now', query: { run: id } });

const CARD_VIEWS: Record<State, string> = { open: '/all', snoozed: '/snoozed', archived: '/archived' };

export const cardPage = (id: string, state: State): RouteLocationRaw => ({
  path: CARD_VIEWS[state],
  query: { card: id },
});
