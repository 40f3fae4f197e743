import type { Card } from '@agent-center/contracts';
import type { OwnerAction } from '@agent-center/contracts/lifecycle';
import { cardsOf, isBlockerRow, type Row } from '../list/rows.ts';

/** Who has the asks of some rows, as one person sees it. */
export interface Ownership {
  hasUnowned: boolean;
  hasOwn: boolean;
  /** The other people who have some of them. */
  others: string[];
}

/** A snoozed ask can be taken too. */
export const canHaveOwner = (card: Card): boolean => card.category === 'attention' && !card.archived_at;

/** With null for the asks that nobody has. */
function ownersIn(row: Row, mayChange: (card: Card) => boolean): Card['owner'][] {
  if (isBlockerRow(row) && row.hasUnloaded) return row.unowned > 0 ? [row.owner, null] : [row.owner];
  return cardsOf([row])
    .filter((card) => canHaveOwner(card) && mayChange(card))
    .map(({ owner }) => owner ?? null);
}

export function ownershipOf(
  rows: readonly Row[],
  me: string | undefined,
  mayChange: (card: Card) => boolean,
): Ownership {
  const ownership = { hasUnowned: false, hasOwn: false, others: new Set<string>() };
  for (const row of rows) {
    const owners = ownersIn(row, mayChange);
    const others = owners.filter((owner): owner is string => owner !== null && owner !== me);
    for (const other of others) ownership.others.add(other);
    ownership.hasOwn ||= owners.some((owner) => owner === me);
    // A blocker is taken as one, so it is not free while somebody else has a part of it.
    ownership.hasUnowned ||= owners.includes(null) && others.length === 0;
  }
  return { ...ownership, others: [...ownership.others] };
}

export interface OwnerOffer {
  action: OwnerAction;
  /** It takes asks from other people, which the person has to be told first. */
  takesOver: boolean;
}

/**
 * What can be done, the likeliest first. Taking and releasing leave other people's asks alone while there is
 * anything else for them to do.
 */
export function ownerOffersFor({ hasUnowned, hasOwn, others }: Ownership): OwnerOffer[] {
  const hasOthers = others.length > 0;
  const offers: OwnerOffer[] = [];
  if (hasUnowned || hasOthers) offers.push({ action: 'take', takesOver: !hasUnowned });
  if (hasOwn || hasOthers) offers.push({ action: 'release', takesOver: !hasOwn });
  return offers.length > 0 ? [...offers, { action: 'assign', takesOver: hasOthers }] : [];
}

/** The owner of most of some cards, and how many have none, as a blocker's summary gives them. */
export function ownerFiguresOf(cards: readonly Card[]): { owner: Card['owner']; unowned: number } {
  const counts = new Map<string, number>();
  for (const { owner } of cards) if (owner) counts.set(owner, (counts.get(owner) ?? 0) + 1);
  const [most] = [...counts].sort(([a, inA], [b, inB]) => inB - inA || (a < b ? -1 : 1));
  return { owner: most?.[0] ?? null, unowned: cards.filter(({ owner }) => !owner).length };
}
