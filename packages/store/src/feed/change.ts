import type { StoredCard } from '@agent-center/contracts';

/** A card as a transaction loaded it, and as it leaves it. A new card has no `before`, and a deleted one no `after`. */
export interface Change {
  before?: StoredCard;
  after?: StoredCard;
}
