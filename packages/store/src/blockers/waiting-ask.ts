import { isChosen, type StoredCard } from '@agent-center/contracts';
import { bucketOf } from '../feed/buckets.ts';
import type { Change } from '../feed/change.ts';
import { causeOf, hasSameText } from './cause.ts';

/** A card that is counted among the waiting asks of its cause. */
export interface WaitingAsk extends Pick<
  StoredCard,
  'id' | 'fleet' | 'agent_id' | 'version' | 'last_seen_at'
> {
  /** @neverNull A card has a cause before it is counted. */
  cause: string;
  /** @neverNull Only counted cards are read. */
  counted_bucket: number;
}

type Counting = Pick<StoredCard, 'cause' | 'counted_bucket' | 'counted_occurrences'>;

const NOT_AN_ASK: Counting = { cause: null, counted_bucket: null, counted_occurrences: null };

function causeAfter(before: StoredCard | undefined, card: StoredCard): string {
  if (card.cause === null) return causeOf(card);
  const isCurrent = before && before.counted_occurrences === before.occurrences && hasSameText(before, card);
  return isCurrent || isChosen(card.cause) ? card.cause : causeOf(card);
}

/** A card's cause, and how it is counted, in its next state. */
export function countingOf(before: StoredCard | undefined, card: StoredCard): Counting {
  if (card.category !== 'attention') return NOT_AN_ASK;
  const isWaiting = !card.archived_at && !card.snoozed_until;
  return {
    cause: causeAfter(before, card),
    counted_bucket: isWaiting ? bucketOf(card) : null,
    counted_occurrences: isWaiting ? card.occurrences : null,
  };
}

export function asWaiting(card: StoredCard | undefined): (StoredCard & WaitingAsk) | undefined {
  return card && card.counted_bucket !== null ? (card as StoredCard & WaitingAsk) : undefined;
}

/** The ask, if this change makes it wait on a cause that it did not wait on before. */
export function joinerOf({ before, after }: Change): (StoredCard & WaitingAsk) | undefined {
  const ask = asWaiting(after);
  return ask?.cause === asWaiting(before)?.cause ? undefined : ask;
}
