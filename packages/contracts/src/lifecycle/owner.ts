import type { Card } from '../cards/card.ts';

export const OWNER_ACTIONS = ['take', 'release', 'assign'] as const;
export type OwnerAction = (typeof OWNER_ACTIONS)[number];

export function isOwnerAction(action: string): action is OwnerAction {
  return OWNER_ACTIONS.some((each) => each === action);
}

/** A take, a release or an assignment. They differ only in who is to have the ask. */
export interface OwnerChange {
  /** Null for a release. */
  owner: Card['owner'];
  by: Card['triaged_by'];
  /** Whether it also applies to an ask that somebody other than `by` has. */
  take_over?: boolean;
  at: string;
}

export type OwnerRefusal = 'activity' | 'archived' | 'taken';

/** An ask that has an owner does not escalate. */
export function withOwner<Any extends Card>(card: Any, owner: Card['owner'], at: string): Any {
  return owner ? { ...card, owner, taken_at: card.taken_at ?? at, escalation: null } : { ...card, owner };
}

/** The card after the change, which is the same object if there was nothing to do. */
export function ownerChanged<Any extends Card>(
  card: Any,
  { owner, by, take_over, at }: OwnerChange,
): Any | OwnerRefusal {
  if (card.category !== 'attention') return 'activity';
  if (card.owner === owner) return card;
  if (card.archived_at) return 'archived';
  if (card.owner && card.owner !== by && !take_over) return 'taken';
  return { ...withOwner(card, owner, at), triaged_by: by };
}
