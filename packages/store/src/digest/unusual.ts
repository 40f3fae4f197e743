import { type Card, DIGEST_LENGTH, PRIORITIES } from '@agent-center/contracts';

// What counts as new, and as unusually loud. Both compare a period with the earlier period, which ends where it starts.

/** Two weeks, so that what happens once a week is not news even if it is a day late. */
export const EARLIER_DAYS = 14;
export const DAY_MS = 86_400_000;

/** Fewer posts than this trouble nobody, however rare they are. */
export const LOUD_MIN_COUNT = 20;
const LOUD_FACTOR = 3;

/** What makes two cards alike. A fingerprint leaves out a title's dates and numbers. */
export interface Likeness extends Pick<Card, 'agent_id' | 'type' | 'fingerprint'> {
  group_id: string;
}

export type OpenedCard = Likeness & Pick<Card, 'category' | 'priority' | 'occurrences' | 'cause'>;

const groupOf = ({ agent_id, group_id }: Likeness): string => `${agent_id} ${group_id}`;
const typeOf = ({ agent_id, type }: Likeness): string => `${agent_id} ${type}`;
const wordsOf = (card: Likeness): string => `${typeOf(card)} ${card.fingerprint}`;

/**
 * A card that was opened in the period is new unless its agent had an earlier one of the same group, or of the same
 * type and words. One stands for all those of its agent and type, or of its cause. First come the types that their agent had not
 * posted at all, and then asks, higher priorities and more fires.
 */
export function chooseNew<Opened extends OpenedCard>(
  opened: readonly Opened[],
  earlier: readonly Likeness[],
): Opened[] {
  const [groups, words] = [new Set(earlier.map(groupOf)), new Set(earlier.map(wordsOf))];
  const types = new Set(earlier.map(typeOf));
  const rankOf = (card: Opened): number =>
    100 * Number(!types.has(typeOf(card))) +
    10 * Number(card.category === 'attention') +
    PRIORITIES.indexOf(card.priority);
  const ranked = opened
    .filter((card) => !groups.has(groupOf(card)) && !words.has(wordsOf(card)))
    .sort((a, b) => rankOf(b) - rankOf(a) || b.occurrences - a.occurrences);
  const standsFor = (a: Opened, b: Opened): boolean =>
    typeOf(a) === typeOf(b) || (a.cause !== null && a.cause === b.cause);
  return ranked
    .filter((card, index) => ranked.findIndex((other) => standsFor(other, card)) === index)
    .slice(0, DIGEST_LENGTH);
}

/**
 * The most posts that any stretch of earlier days had, where the stretch is as long as the period, to the nearest whole
 * day. An average would make a nightly or weekly burst loud every time. `daily` has at least one day.
 */
export function usualCount(daily: readonly number[], periodMs: number): number {
  const days = Math.max(1, Math.round(periodMs / DAY_MS));
  const length = Math.min(days, daily.length);
  const sums = daily.map((_, first) =>
    daily.slice(first, first + length).reduce((sum, count) => sum + count, 0),
  );
  return Math.ceil((Math.max(...sums) * days) / length);
}

export interface Volume {
  count: number;
  usual: number;
}

export const isLoud = ({ count, usual }: Volume): boolean =>
  count >= LOUD_MIN_COUNT && count >= LOUD_FACTOR * usual;

/** The loud ones, with the furthest above their usual first. */
export function chooseLoud<Source extends Volume>(
  sources: readonly Source[],
  limit = DIGEST_LENGTH,
): Source[] {
  return sources
    .filter(isLoud)
    .sort((a, b) => b.count - b.usual - (a.count - a.usual))
    .slice(0, limit);
}
