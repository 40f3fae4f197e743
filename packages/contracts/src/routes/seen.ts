import { z } from 'zod';
import { MAX_SEEN_CARDS, SeenCard } from '../access/people.ts';
import { Card } from '../cards/card.ts';
import { cardPeriodFields, filterFields, pageOf, pagingFields } from '../feed/feed.ts';
import { Key, text } from '../input/input.ts';
import { route } from './route.ts';

const { category, priority, type, agent, fleet, source_app, tag, unread, owner, q } = filterFields;
const tooMany = `Name ${MAX_SEEN_CARDS} cards at most.`;

export const seenRoutes = {
  listNewCards: route({
    method: 'GET',
    path: '/api/v1/new',
    access: 'reader',
    summary: 'List the open cards that have fired since you last saw them, newest first',
    description:
      'Whether anyone has read a card makes no difference, and listing marks nothing. A page can be short or empty and still have a `next_cursor`.',
    query: {
      category,
      priority,
      type,
      agent,
      fleet,
      source_app,
      tag,
      unread,
      owner,
      q,
      ...cardPeriodFields,
      ...pagingFields,
    },
    responses: { 200: { description: 'A page of cards', schema: pageOf(Card) } },
    problems: { 400: 'The cursor is not from this list' },
  }),
  getSeen: route({
    method: 'GET',
    path: '/api/v1/seen',
    access: 'reader',
    summary: "Learn how many of some cards' fires you have seen",
    query: {
      ids: text(MAX_SEEN_CARDS * 20)
        .transform((list) => list.split(',').map((id) => id.trim()))
        .refine((ids) => ids.length <= MAX_SEEN_CARDS, tooMany)
        .describe("The cards' ids, joined by commas"),
    },
    responses: {
      200: {
        description: 'A card with more occurrences than this is new to you. An unknown id is left out',
        schema: z.object({ items: z.array(SeenCard) }),
      },
    },
  }),
  markSeen: route({
    method: 'POST',
    path: '/api/v1/seen',
    access: 'reader',
    summary: 'Mark cards as seen, for you alone',
    body: z.object({
      cards: z
        .array(z.object({ id: Key, occurrences: z.int().min(1).describe('As you saw it') }))
        .max(MAX_SEEN_CARDS, tooMany),
    }),
    responses: { 204: { description: 'Marked. An unknown id is passed over' } },
  }),
  markAllSeen: route({
    method: 'POST',
    path: '/api/v1/seen/all',
    access: 'reader',
    summary: 'Mark every card as seen, for you alone',
    description: 'It takes no filter. A post that is still queued is new when it arrives.',
    strict: true,
    responses: { 204: { description: 'Marked' } },
  }),
};
