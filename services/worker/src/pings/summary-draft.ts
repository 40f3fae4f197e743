import type { PlannedCard, SummaryDraft, Topic } from '@agent-center/store/pings';
import { byUrgency, isAsk, type PageTopics, rankOf } from './topics.ts';

export const MAX_QUOTED_CARDS = 5;

export function emptyDraft(ping_id: string, until: string): SummaryDraft {
  return { ping_id, until, asks: 0, others: 0, topics: 0, most_urgent: [] };
}

export function byImportance(a: Topic, b: Topic): number {
  const [first, second] = [a.cards[0], b.cards[0]] as [PlannedCard, PlannedCard];
  return rankOf(second) - rankOf(first) || b.count - a.count || byUrgency(first, second);
}

/** Adds a page's topics. The draft does not grow with their number. */
export function withPage(
  draft: SummaryDraft,
  { topics, continued }: Pick<PageTopics, 'topics' | 'continued'>,
): SummaryDraft {
  const gathered = new Map<string | Topic, Topic>();
  for (const topic of [...draft.most_urgent, ...topics]) {
    const { cards: earlier = [], count = 0 } = gathered.get(topic.cause ?? topic) ?? {};
    const cards = [...earlier, ...topic.cards].sort(byUrgency).slice(0, MAX_QUOTED_CARDS);
    gathered.set(topic.cause ?? topic, { ...topic, cards, count: count + topic.count });
  }
  const cards = topics.flatMap((topic) => topic.cards);
  const asks = cards.filter(isAsk).length;
  return {
    ...draft,
    asks: draft.asks + asks,
    others: draft.others + cards.length - asks,
    topics: draft.topics + topics.length - continued,
    most_urgent: [...gathered.values()].sort(byImportance).slice(0, MAX_QUOTED_CARDS),
  };
}
