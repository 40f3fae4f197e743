import { z } from 'zod';
import { Card, CardDetail, Occurrence } from '../cards/card.ts';
import { Facets, feedFields, filterFields, logFields, pageOf } from '../feed/feed.ts';
import { Flag } from '../input/input.ts';
import { route, Segment } from './route.ts';

export const cardRouteDefaults = {
  access: 'reader',
  params: { id: Segment },
  responses: { 200: { description: 'The card', schema: Card } },
} as const;

const badCursor = 'The cursor is not from this list in this order';

export const feedRoutes = {
  listCards: route({
    method: 'GET',
    path: '/api/v1/notifications',
    access: 'reader',
    summary: 'List cards',
    query: feedFields,
    responses: { 200: { description: 'A page of cards', schema: pageOf(Card) } },
    problems: { 400: badCursor, 503: 'The query ran past its time limit' },
  }),
  getFacets: route({
    method: 'GET',
    path: '/api/v1/notifications/facets',
    access: 'reader',
    summary: 'Count cards by agent, type, priority, source, tag and fleet',
    query: { archived: filterFields.archived, snoozed: filterFields.snoozed, state: filterFields.state },
    headers: { 'if-none-match': z.string().optional() },
    responses: {
      200: { description: 'The facets, with an ETag', schema: Facets },
      304: { description: 'No card has changed' },
    },
  }),
  getCard: route({
    ...cardRouteDefaults,
    method: 'GET',
    path: '/api/v1/notifications/:id',
    summary: 'Get a card with its metadata and history',
    responses: { 200: { description: 'The card', schema: CardDetail } },
  }),
  listOccurrences: route({
    ...cardRouteDefaults,
    method: 'GET',
    path: '/api/v1/notifications/:id/occurrences',
    summary: "List a card's occurrences, newest first",
    query: logFields,
    responses: { 200: { description: 'A page of occurrences', schema: pageOf(Occurrence) } },
    problems: { 400: badCursor },
  }),
  stream: route({
    method: 'GET',
    path: '/api/v1/stream',
    access: 'reader',
    summary: 'Follow changes as Server-Sent Events',
    description: 'Events: notification (a card), counts, states, and reset (fetch the feed again).',
    query: {
      last_event_id: z.string().optional().describe('For clients that cannot set the header'),
      channels: Flag.default(false).describe(
        'For a reader of all fleets: adds a channels event when a signal changes',
      ),
      timelines: Flag.default(false).describe(
        'Adds a timelines event when a timeline gets an entry that changes no card, such as a ping',
      ),
      runs: Flag.default(false).describe('Adds a runs event, with their counts, when a run may have changed'),
    },
    headers: { 'last-event-id': z.string().optional().describe('Resume after this event') },
    responses: { 200: { description: 'The stream', contentType: 'text/event-stream' } },
  }),
};
