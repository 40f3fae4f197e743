import {
  type Card,
  CATEGORIES,
  type Category,
  PRIORITIES,
  type Priority,
  type State,
  stateOf,
  STATES,
} from '@agent-center/contracts';

/**
 * A shelf holds the cards that share a state, category, priority and read mark. Every list index is
 * (value, shelf, time), so any mix of those four filters, in either order, is a merge of the first few
 * cards of a few shelves, and a repeat has one index entry to write in place of four.
 */
export interface Shelf {
  state: State;
  category: Category;
  priority: Priority;
  unread: boolean;
}

/** One digit for each part. These numbers are stored: the lists that they index may only grow. */
export function shelfNumber({ state, category, priority, unread }: Shelf): number {
  return (
    STATES.indexOf(state) * 1000 +
    CATEGORIES.indexOf(category) * 100 +
    PRIORITIES.indexOf(priority) * 10 +
    Number(unread)
  );
}

export function shelfOf(card: Card): number {
  return shelfNumber({
    state: stateOf(card),
    category: card.category,
    priority: card.priority,
    unread: !card.read_at,
  });
}

export const SHELVES: readonly Shelf[] = STATES.flatMap((state) =>
  CATEGORIES.flatMap((category) =>
    PRIORITIES.flatMap((priority) => [false, true].map((unread) => ({ state, category, priority, unread }))),
  ),
);

export const OPEN_ASKS: readonly number[] = SHELVES.filter(
  ({ state, category }) => state === 'open' && category === 'attention',
).map(shelfNumber);
