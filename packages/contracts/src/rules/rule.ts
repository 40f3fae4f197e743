import { z } from 'zod';
import { Card } from '../cards/card.ts';
import { MAX_UNDOABLE } from '../feed/bulk-limits.ts';
import { Undo } from '../feed/bulk-triage.ts';
import { duration } from '../input/duration.ts';
import { choice, Flag, line, SentTime, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { PRIORITIES } from '../cards/state.ts';
import { RULE_ACTIONS, RuleMark } from './mark.ts';
import { Match } from './match.ts';

export const MAX_RULES_PER_FLEET = 1000;
export const MAX_PREVIEWED_CARDS = 5000;

const LOCKED =
  "Only its fleet's admin can end a locked rule, and no unlocked rule acts on a card that it matches";

export const NewRule = strictFields(
  {
    match: Match,
    action: choice(RULE_ACTIONS),
    until: SentTime.optional().describe('When the rule ends; never, if left out'),
    priority: choice(PRIORITIES).optional().describe('For set_priority: the priority to give'),
    snooze_for: duration('365d')
      .optional()
      .describe('For snooze. If left out, until the rule ends, or else an hour'),
    name: line(120).optional().describe('What cards call it. Made from the match if left out'),
    locked: Flag.optional().describe(LOCKED),
    apply_to_open: Flag.optional().describe('true also applies it to the open cards that match now'),
    undoable: Flag.optional().describe('With apply_to_open: true adds undo to the reply'),
  },
  { neverBlank: ['until', 'locked'] },
)
  .refine(({ action, priority }) => (action === 'set_priority') === Boolean(priority), {
    path: ['priority'],
    error: 'Send a priority with set_priority, and only with it. To match one, put it in match.',
  })
  .refine(({ action, snooze_for }) => action === 'snooze' || !snooze_for, {
    path: ['snooze_for'],
    error: 'Send this only with snooze. To end a rule, send until.',
  })
  .refine(({ until }) => !until || Date.parse(until) > Date.now(), {
    path: ['until'],
    error: 'Send a time in the future. One without an offset is read as UTC.',
  });
export type NewRule = z.output<typeof NewRule>;

export const RuleChange = strictFields({ locked: Flag.describe(LOCKED) });

export const Rule = RuleMark.extend({
  match: Match,
  until: Time.nullable(),
  priority: z.enum(PRIORITIES).nullable(),
  snooze_for: z.int().nullable().describe('In seconds'),
  locked: z.boolean().describe(LOCKED),
  created_by: z.string(),
  created_at: Time,
}).meta({ id: 'Rule' });
export type Rule = z.infer<typeof Rule>;

export const AddedRule = Rule.extend({
  changed: z.int().optional().describe('With apply_to_open: the open cards that it changed'),
  undo: z
    .array(Undo)
    .optional()
    .describe(
      `With undoable, for a bulk undo. Not for set_priority, nor if more than ${MAX_UNDOABLE} cards changed`,
    ),
});
export type AddedRule = z.infer<typeof AddedRule>;

export const RulePreview = z.object({
  count: z.int().describe('The open cards that match'),
  locked: z
    .int()
    .describe('How many of them a locked rule matches, so that an unlocked one would not act on them'),
  complete: z.boolean().describe(`false if only the newest ${MAX_PREVIEWED_CARDS} cards were tried`),
  items: z.array(Card).describe('The newest few of them'),
});
export type RulePreview = z.infer<typeof RulePreview>;
