import type { EntrySubject } from '@agent-center/store';
import type { Topic } from '@agent-center/store/pings';
import { isAsk } from './topics.ts';

/** The timelines that show a ping of these topics. A summary shows only on its asks, since it can cover a storm. */
export function subjectsOf(topics: readonly Topic[]): EntrySubject[] {
  return topics.flatMap(({ cause, cards }): EntrySubject[] => {
    if (cause) return [{ cause, fleets: [...new Set(cards.map(({ fleet }) => fleet))] }];
    return cards.filter((card) => topics.length === 1 || isAsk(card)).map(({ id }) => ({ card_id: id }));
  });
}
