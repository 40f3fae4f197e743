import { z } from 'zod';
import { Card } from '../cards/card.ts';
import { NextStep } from '../cards/next-step.ts';
import { MAX_CAUSES } from '../feed/blockers.ts';
import { BulkResult, checkOwnerFields, ownerFields } from '../feed/bulk-triage.ts';
import { cardPeriodFields, Causes, filterFields, pageOf, pagingFields } from '../feed/feed.ts';
import { choice, Flag, Key, SentTime, Time } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { PRIORITIES } from '../cards/state.ts';
import { OWNER_ACTIONS } from '../lifecycle/owner.ts';
import { TRIAGE_ACTIONS } from '../lifecycle/triage.ts';
import { route, Segment } from './route.ts';
import { cardChangeDefaults } from './triage.ts';

/** Every field is drawn from the reader's own fleets alone. */
export const Blocker = z
  .object({
    id: z
      .string()
      .describe("Its first card's, for as long as it lasts. Its cause names it too, as does any card's id"),
    cause: z.string().describe('What its cards have in their field of this name'),
    title: z.string().describe('What its agents are stopped by'),
    reason: z
      .enum(['named', 'failure', 'words', 'merged'])
      .describe(
        'Its asks name one blocked_on, show one failure, say the same words, or were merged by a person',
      ),
    fleet: z.string().describe('That of the ask which has waited longest'),
    fleets: z.int(),
    agents: z.int(),
    cards: z.int(),
    unread: z.int(),
    resolved: z.int().describe('How many agents have resolved their asks and no longer wait'),
    owner: z
      .string()
      .nullable()
      .describe('Who has taken it. If its asks have several owners, the one with most'),
    unowned: z.int().describe('How many of its asks nobody has taken'),
    notes: z.int().describe('How many notes its timeline has'),
    escalation: NextStep.nullable().describe('What comes next if nobody takes it'),
    priority: z.enum(PRIORITIES).describe('The highest among its cards'),
    waiting_since: Time,
    last_seen_at: Time,
    version: z.int().describe('None of its cards has a higher one'),
  })
  .meta({ id: 'Blocker' });
export type Blocker = z.infer<typeof Blocker>;

/** A blocker holds only open cards, so the actions for archived and snoozed cards do not apply. */
const OPEN_CARD_ACTIONS = TRIAGE_ACTIONS.filter((action) => action !== 'unarchive' && action !== 'wake');

const fleet = filterFields.fleet.describe("Only this fleet's part");
const oneBlocker = { access: 'reader', params: { id: Segment } } as const;
const changeBlocker = { ...oneBlocker, access: 'responder' } as const;
const theBlocker = { 200: { description: 'The blocker', schema: Blocker } };

export const blockerActionFields = {
  fleet,
  undoable: Flag.optional().describe('true adds undo to the reply, for a bulk request'),
};

export const blockerRoutes = {
  listBlockers: route({
    method: 'GET',
    path: '/api/v1/blockers',
    access: 'reader',
    summary: 'List the obstacles that several asks share, largest first',
    description: 'With a period, it lists those that have an ask in it. Their counts are of all their asks.',
    query: {
      fleet,
      owner: filterFields.owner.describe(
        'Only those in which this person has an ask. With "none", an ask has no owner',
      ),
      cause: Causes.optional().describe('Only these, joined by commas'),
      ...cardPeriodFields,
      limit: pagingFields.limit,
    },
    responses: {
      200: { description: 'The blockers', schema: z.object({ items: z.array(Blocker), total: z.int() }) },
    },
  }),
  getBlocker: route({
    ...oneBlocker,
    method: 'GET',
    path: '/api/v1/blockers/:id',
    summary: 'Get a blocker',
    query: { fleet },
    responses: theBlocker,
  }),
  listBlockedCards: route({
    ...oneBlocker,
    method: 'GET',
    path: '/api/v1/blockers/:id/notifications',
    summary: "List a blocker's cards, the longest waiting first",
    query: { fleet, ...cardPeriodFields, ...pagingFields },
    responses: { 200: { description: 'A page of cards', schema: pageOf(Card) } },
    problems: { 400: 'The cursor is not from this list' },
  }),
  triageBlocker: route({
    ...changeBlocker,
    method: 'POST',
    path: '/api/v1/blockers/:id/triage',
    summary: 'Take one action on every card of a blocker',
    strict: true,
    body: strictFields(
      {
        action: choice([...OPEN_CARD_ACTIONS, ...OWNER_ACTIONS]),
        until: SentTime.optional().describe('For snooze'),
        version: z.int().optional().describe('As you saw it. Cards that changed later are skipped'),
        to: ownerFields.to.optional(),
        take_over: ownerFields.take_over,
        ...blockerActionFields,
      },
      { neverBlank: ['fleet'] },
    )
      .refine(({ action, until }) => action !== 'snooze' || until, {
        path: ['until'],
        error: 'Say when the snooze ends.',
      })
      .superRefine(checkOwnerFields),
    responses: { 200: { description: 'What changed', schema: BulkResult } },
    problems: { 400: 'The snooze would end in the past', 409: 'Somebody else has it, and owner says who' },
  }),
  mergeBlockers: route({
    method: 'POST',
    path: '/api/v1/blockers/merge',
    access: 'responder',
    summary: 'Make one blocker of some asks and blockers',
    strict: true,
    body: strictFields(
      {
        ids: z
          .array(Key)
          .min(2)
          .max(MAX_CAUSES)
          .describe('Of asks or blockers. An ask that is in a blocker brings the whole blocker'),
        fleet,
      },
      { neverBlank: ['fleet'] },
    ),
    responses: theBlocker,
    problems: { 404: 'An id names no waiting ask and no blocker', 409: 'The ids name only one ask' },
  }),
  splitBlocker: route({
    ...changeBlocker,
    method: 'POST',
    path: '/api/v1/blockers/:id/split',
    summary: 'Undo the merge that made a blocker',
    responses: {
      200: { description: 'How many cards went back', schema: z.object({ changed: z.int() }) },
    },
    problems: { 409: 'Nobody merged this blocker' },
  }),
  detach: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/detach',
    summary: 'Take an ask out of its blocker, and keep it out',
    problems: { 409: 'The card is not an ask' },
  }),
  attach: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/attach',
    summary: 'Undo a detach, so that the ask joins the blocker of its cause again',
  }),
};
