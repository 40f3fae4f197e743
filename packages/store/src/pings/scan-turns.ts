import type { PingableCard } from './pingable-card.ts';

/** One scan writes about this many notices, so that it holds the lock only briefly. */
const NOTICES_PER_SCAN = 2000;
/** Whatever they cost. It is enough for a burst to be seen as one, and held for a summary. */
const MIN_CARDS_PER_TURN = 5;

export type ChangedCard = PingableCard & { version: number; is_pingable: boolean };

/** A fleet's next changed cards, oldest first. */
export interface Turn {
  fleet: string;
  cards: ChangedCard[];
  /** Set if the fleet may have further cards to scan, above this version. */
  resumesAfter: number | undefined;
}

export interface NewNotice {
  destination_id: string;
  card: PingableCard;
}

export interface ScanResult {
  notices: NewNotice[];
  /** The fleets that have more to scan, each with the version that it has reached. */
  behind: Map<string, number>;
}

/** Gives each fleet an equal share of one scan. `wantedBy` returns the ids of a card's destinations. */
export function takeTurns(turns: readonly Turn[], wantedBy: (card: PingableCard) => string[]): ScanResult {
  const result: ScanResult = { notices: [], behind: new Map() };
  const share = NOTICES_PER_SCAN / turns.length;
  for (const { fleet, cards, resumesAfter } of turns) {
    const limit = result.notices.length + share;
    let taken = 0;
    for (const card of cards) {
      if (taken >= MIN_CARDS_PER_TURN && result.notices.length >= limit) break;
      taken++;
      for (const destination_id of card.is_pingable ? wantedBy(card) : [])
        result.notices.push({ destination_id, card });
    }
    const reached = taken < cards.length ? cards[taken - 1]?.version : resumesAfter;
    if (reached !== undefined) result.behind.set(fleet, reached);
  }
  return result;
}
