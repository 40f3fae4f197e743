import { z } from 'zod';
import { FleetName } from '../access/credentials.ts';
import type { Card } from '../cards/card.ts';
import { CATEGORIES, PRIORITIES, STATES } from '../cards/state.ts';
import { choice, Flag, line, text } from '../input/input.ts';
import { periodFields } from '../input/period.ts';
import type { RunCounts } from '../runs/counts.ts';
import { MAX_CAUSES } from './blockers.ts';
import { CARD_TIMES } from './card-period.ts';
import { ME, NO_OWNER } from './owner-words.ts';

const OwnerFilter = line(300).transform((owner) => {
  const word = owner.toLowerCase();
  return word === ME || word === NO_OWNER ? word : owner;
});

const STATE_WORDS = new Set(['all', ...STATES]);

/** It stays text, which `statesIn` reads. A repeated parameter or a JSON array is joined. */
const StateFilter = z.preprocess(
  (value) => (Array.isArray(value) && value.every((each) => typeof each === 'string') ? value.join() : value),
  line(100)
    .overwrite((list) => list.toLowerCase().replace(/[\s,]+/g, ','))
    .refine(
      (list) => list.split(',').every((word) => STATE_WORDS.has(word)),
      `Send all, or one or more of ${STATES.join(', ')}, joined by commas.`,
    ),
);

export const cardPeriodFields = {
  ...periodFields,
  time: choice(CARD_TIMES)
    .optional()
    .describe(
      "The card's time that must lie between since and until. Without it, the span from its first fire to its last must meet them",
    ),
};

export const filterFields = {
  category: choice(CATEGORIES).optional(),
  priority: choice(PRIORITIES).optional(),
  type: line(100).toLowerCase().optional(),
  agent: line(200).toLowerCase().optional().describe("An agent's slug or name"),
  fleet: FleetName.optional(),
  source_app: line(60).optional(),
  tag: line(200).optional().describe('In any case'),
  owner: OwnerFilter.optional().describe('"me", a person, or "none" for the asks that nobody has taken'),
  unread: Flag.optional().describe('true lists only unread cards; false, like leaving it out, lists all'),
  archived: Flag.optional().describe('true lists archived cards in place of open ones'),
  snoozed: Flag.optional().describe('true lists snoozed cards in place of open ones'),
  state: StateFilter.optional().describe(
    `In place of archived and snoozed: all, or some of ${STATES.join(', ')}, joined by commas`,
  ),
  q: line(200).optional().describe('Part of the title, body or group key, in any case'),
  ...cardPeriodFields,
};
export type Filter = z.output<z.ZodObject<typeof filterFields>>;

export const ORDERS = ['recent', 'priority', 'archived', 'waking', 'oldest'] as const;
export type Order = (typeof ORDERS)[number];

export const pagingFields = {
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().optional().describe('The next_cursor of the page before'),
};

/** For a log, which is read newest first unless its reader asks. */
export const logFields = {
  ...periodFields,
  order: choice(['newest', 'oldest']).default('newest').describe('Which comes first'),
  ...pagingFields,
};
export type LogQuery = Omit<z.output<z.ZodObject<typeof logFields>>, 'cursor'>;

export const Causes = text(MAX_CAUSES * 40)
  .transform((list) => list.split(',').map((cause) => cause.trim()))
  .refine((causes) => causes.length <= MAX_CAUSES, `Name ${MAX_CAUSES} causes at most.`);

export const feedFields = {
  ...filterFields,
  except_cause: Causes.optional().describe('Leaves out the cards with these causes, joined by commas'),
  order: choice(ORDERS)
    .default('recent')
    .describe(
      'oldest is recent in reverse. archived (latest archived first) needs archived=true, and waking (soonest first) needs snoozed=true',
    ),
  ...pagingFields,
};

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

export const Counts = z
  .object({
    total: z.int(),
    unread: z.int(),
    attention: z.int(),
    attention_unread: z.int(),
    activity: z.int(),
    activity_unread: z.int(),
    attention_rows: z
      .int()
      .describe('The rows of Needs you, where a blocker is one however many asks it has'),
  })
  .meta({ id: 'Counts' });
export type Counts = z.infer<typeof Counts>;

export const StateCounts = z.object({ open: z.int(), snoozed: z.int(), archived: z.int() });
export type StateCounts = z.infer<typeof StateCounts>;

export const FACET_LENGTH = 100;

const FacetValue = z.object({ value: z.string(), label: z.string(), count: z.int() });
export type FacetValue = z.infer<typeof FacetValue>;
const Facet = z.array(FacetValue).describe(`The ${FACET_LENGTH} most used values, most used first`);

export const Facets = z.object({
  agents: Facet,
  types: Facet,
  priorities: Facet,
  source_apps: Facet,
  tags: Facet,
  fleets: Facet,
  owners: Facet.describe('Who has the open asks, whichever state was asked for'),
  mine: z.int().describe('The rows of open asks that the caller has, where a blocker is one'),
  counts: Counts,
  states: StateCounts.describe('How many cards are in each state, whichever state was asked for'),
  version: z.int().describe("The highest version among the reader's cards"),
});
export type Facets = z.infer<typeof Facets>;

/** The data of each event on the stream. */
export interface StreamEvents {
  notification: Card;
  counts: Counts;
  states: StateCounts;
  /** With `unknown_id`, the feed may have been restored from a backup, so drop every card, id and version held. */
  reset: { unknown_id?: true };
  channels: Record<string, never>;
  /** A timeline has a new entry that changed no card. `noted` has the causes of the blockers with new notes. */
  timelines: { noted: string[] };
  /** A run or its steps may have changed, so fetch again those that you show. */
  runs: RunCounts;
}
