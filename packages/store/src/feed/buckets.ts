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
 * A list bucket holds the cards that share a state, category, priority and read mark. Its number is stored in
 * the `shelf` column, and every list index is (value, shelf, time). Any mix of those four filters, in either
 * order, is then a merge of the newest cards of a few buckets, and none of the four needs indexes of its own.
 */
export interface ListBucket {
  state: State;
  category: Category;
  priority: Priority;
  unread: boolean;
}

/** One digit for each part. The numbers are stored, so a new state, category or priority must go last in its list. */
export function bucketNumber({ state, category, priority, unread }: ListBucket): number {
  return (
    STATES.indexOf(state) * 1000 +
    CATEGORIES.indexOf(category) * 100 +
    PRIORITIES.indexOf(priority) * 10 +
    Number(unread)
  );
}

export function bucketOf(card: Card): number {
  return bucketNumber({
    state: stateOf(card),
    category: card.category,
    priority: card.priority,
    unread: !card.read_at,
  });
}

export const BUCKETS: readonly ListBucket[] = STATES.flatMap((state) =>
  CATEGORIES.flatMap((category) =>
    PRIORITIES.flatMap((priority) => [false, true].map((unread) => ({ state, category, priority, unread }))),
  ),
);

export const OPEN_ASKS: readonly number[] = BUCKETS.filter(
  ({ state, category }) => state === 'open' && category === 'attention',
).map(bucketNumber);

const BY_NUMBER = new Map(BUCKETS.map((bucket) => [bucketNumber(bucket), bucket]));

export function bucketWithNumber(number: number): ListBucket {
  const bucket = BY_NUMBER.get(number);
  if (!bucket) throw new Error(`No list bucket has the number ${number}`);
  return bucket;
}
