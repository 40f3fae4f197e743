import { z } from 'zod';
import { filterFields } from '../feed/feed.ts';
import { type Matchable, valueMatcherOf } from '../feed/query.ts';
import { isBlank, isRecord, line } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { wildcard } from '../input/wildcard.ts';

const { fleet, agent, category, priority, source_app, tag } = filterFields;

const matchFields = {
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
};

/** A match of only blanks more likely comes from an empty template than means every card. */
function refuseOnlyBlanks(sent: unknown, { issues }: z.core.ParsePayload): unknown {
  const values = isRecord(sent) ? Object.values(sent) : [];
  if (values.length > 0 && values.every(isBlank))
    issues.push({
      code: 'custom',
      input: sent,
      message: 'Every value is blank. Send one, or {} for every card.',
    });
  return sent;
}

/** The cards that a rule or a destination is for: those with every value that it names. */
export const Match = z.preprocess(
  refuseOnlyBlanks,
  strictFields(matchFields, { neverBlank: ['fleet'] }),
) as z.ZodType<Match, Match>;
export type Match = z.output<z.ZodObject<typeof matchFields>>;

export function matcherOf(match: Match): (card: Matchable) => boolean {
  const hasOtherValues = valueMatcherOf({ ...match, type: undefined });
  const isType = match.type && wildcard(match.type);
  return (card) => hasOtherValues(card) && (!isType || isType(card.type));
}
