import type { Card } from '../cards/card.ts';
import type { Period } from '../input/period-bound.ts';

/** The times of a card to which a period can apply. Their places are stored, so a new one must go last. */
export const CARD_TIMES = ['first_seen_at', 'last_seen_at', 'waiting_since', 'archived_at'] as const;
export type CardTime = (typeof CARD_TIMES)[number];

export interface CardPeriod extends Period {
  time?: CardTime;
}

/** A card must have this time, and it must lie in this period. */
export interface TimeCondition extends Period {
  time: CardTime;
}

/**
 * Unless `time` names one of a card's times, the span from its first fire to its last must meet the period. A card
 * then does not leave a past period by firing again.
 */
export function timeConditionsOf({ time, since, until }: CardPeriod): TimeCondition[] {
  const conditions: TimeCondition[] = time
    ? [{ time, since, until }]
    : [
        { time: 'last_seen_at', since },
        { time: 'first_seen_at', until },
      ];
  return conditions.filter((condition) => condition.since ?? condition.until);
}

/** The period's ends must be as `toISOString` writes them. */
export function periodMatcherOf(period: CardPeriod): (card: Pick<Card, CardTime>) => boolean {
  const conditions = timeConditionsOf(period);
  return (card) =>
    conditions.every(({ time, since, until }) => {
      const at = card[time];
      return at !== null && (!since || at >= since) && (!until || at < until);
    });
}
