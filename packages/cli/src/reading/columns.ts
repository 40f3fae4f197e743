import type { Card } from '@agent-center/client';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { ageOf, shortDuration } from '../common/output.ts';
import { statusOf } from './filter.ts';

export const listOf = ({ category }: Card): string => (category === 'attention' ? 'ask' : 'activity');
export const titleOf = ({ title, occurrences }: Card): string =>
  occurrences > 1 ? `${title} ×${occurrences}` : title;

function describeNextStep({ escalation }: Pick<Card, 'escalation'>): string | undefined {
  if (!escalation) return undefined;
  const ms = Date.parse(escalation.at) - Date.now();
  return `to ${shortNameOf(escalation.to)} ${ms > 0 ? `in ${shortDuration(ms)}` : 'now'}`;
}

export const ID_COLUMN = { ID: ({ id }: { id: string }) => id };

export const CARD_COLUMNS = {
  AGE: ({ last_seen_at }) => ageOf(last_seen_at),
  LIST: listOf,
  STATUS: statusOf,
  PRIORITY: ({ priority }) => priority,
  AGENT: ({ agent_slug }) => agent_slug,
  OWNER: ({ owner }: Pick<Card, 'owner'>) => (owner ? shortNameOf(owner) : undefined),
  ESCALATES: describeNextStep,
  TITLE: titleOf,
} satisfies Record<string, (card: Card) => string | undefined>;
