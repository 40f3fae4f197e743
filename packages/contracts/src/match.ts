import { z } from 'zod';
import type { OwnCard } from './card.ts';
import { tagKey } from './card-state.ts';
import { filterFields } from './feed.ts';
import { line, withoutBlanks } from './input.ts';
import { wildcard } from './wildcard.ts';

const { fleet, agent, category, priority, source_app, tag } = filterFields;

// Strict, since a misspelt field would otherwise match every card.
const MatchFields = z.strictObject({
  fleet,
  agent,
  type: line(100)
    .toLowerCase()
    .regex(/^[a-z0-9_.*-]+$/, 'Send a type such as "deploy.failed", or a pattern such as "deploy.*".')
    .optional()
    .describe('* stands for any run of characters'),
  category,
  priority,
  source_app,
  tag,
});

/** The cards that a rule or a destination is for: those with every value that it names. */
export const Match = z.preprocess(withoutBlanks, MatchFields) as z.ZodType<Match, Match>;
export type Match = z.output<typeof MatchFields>;

export type Matchable = Pick<
  OwnCard,
  'fleet' | 'agent_slug' | 'type' | 'category' | 'priority' | 'source_app' | 'tags'
>;

export function matcherOf(match: Match): (card: Matchable) => boolean {
  const { fleet, agent, category, priority, source_app } = match;
  const isType = match.type && wildcard(match.type);
  const tag = match.tag && tagKey(match.tag);
  return (card) =>
    (!agent || card.agent_slug === agent) &&
    (!fleet || card.fleet === fleet) &&
    (!category || card.category === category) &&
    (!priority || card.priority === priority) &&
    (!source_app || card.source_app === source_app) &&
    (!isType || isType(card.type)) &&
    (!tag || card.tags.some((each) => tagKey(each) === tag));
}
