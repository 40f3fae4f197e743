import type { Filter, Order } from '@agent-center/contracts';
import { statesIn } from '@agent-center/contracts/feed-query';

/** One list of the feed. */
export interface Query {
  filter: Filter;
  order: Order;
}

/** Only a list of open asks shows a blocker as one row. */
export const foldsBlockers = ({ filter }: Query): boolean =>
  filter.category === 'attention' && statesIn(filter).join() === 'open';

/** Whether it filters by more than the fleet, which is the only filter that the server applies to a blocker. */
export function isNarrowed({ filter: { category, fleet, ...others } }: Query): boolean {
  return Object.values(others).some(Boolean);
}
