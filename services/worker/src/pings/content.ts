import type { Card } from '@agent-center/contracts';
import { titleOfCause } from '@agent-center/store';
import type { PingContent, SummaryDraft, Topic } from '@agent-center/store/pings';

export const countWithNoun = (count: number, noun: string): string => `${count.toLocaleString('en')} ${noun}`;

/** The ids of the cards that a ping quotes: those of its only topic, or the first of each topic in a summary. */
export function quotedIds({ topics, most_urgent }: SummaryDraft): string[] {
  return most_urgent.flatMap(({ cards }) => cards.slice(0, topics > 1 ? 1 : undefined)).map(({ id }) => id);
}

type AgentsIn = (cause: string) => number;

/** It is undefined if none of the topic's cards is quoted. */
function headlineOf(
  { cause, cards }: Topic,
  quoted: readonly Card[],
  agentsIn: AgentsIn,
): string | undefined {
  const [first, ...rest] = quoted.filter(({ id }) => cards.some((card) => card.id === id));
  if (!first) return undefined;
  const agents = cause ? agentsIn(cause) : 1;
  const title = cause
    ? titleOfCause(
        first,
        rest.map((card) => card.title),
      )
    : first.title;
  return `${agents > 1 ? countWithNoun(agents, 'agents') : first.agent_name}: ${title.replace(/\s+/g, ' ')}`;
}

/** `cards` are those that `quotedIds` chose and that still exist, in the same order. */
export function contentOf(ping: SummaryDraft, cards: Card[], agentsIn: AgentsIn): PingContent | undefined {
  const [first] = cards;
  if (!first) return undefined;
  const { asks, others, topics, most_urgent } = ping;
  const lines = most_urgent.flatMap((topic) => headlineOf(topic, cards, agentsIn) ?? []);
  const sharedFields = { priority: first.priority, count: asks + others, cards };
  const list = asks > 0 ? '/' : '/activity';
  if (topics === 1) {
    const cause = most_urgent[0]?.cause;
    return {
      ...sharedFields,
      kind: cause ? 'blocker' : 'card',
      title: lines.join(),
      text: first.body,
      path: `${list}?card=${cause ? `blocker-${cause}` : first.id}`,
    };
  }

  if (topics > lines.length) lines.push(`and ${countWithNoun(topics - lines.length, 'more')}`);
  const waiting = asks > 0 ? `, ${countWithNoun(asks, 'waiting on a person')}` : '';
  return {
    ...sharedFields,
    kind: 'summary',
    title: countWithNoun(asks + others, 'new cards') + waiting,
    text: lines.join('\n'),
    path: list,
  };
}
