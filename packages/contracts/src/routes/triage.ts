import { z } from 'zod';
import { MAX_BULK_BYTES } from '../feed/bulk-limits.ts';
import { BulkResult, BulkTriage } from '../feed/bulk-triage.ts';
import { filterFields } from '../feed/feed.ts';
import { SentTime } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import type { TriageAction } from '../lifecycle/triage.ts';
import { cardRouteDefaults } from './feed.ts';
import { type Route, route } from './route.ts';

export const cardChangeDefaults = { ...cardRouteDefaults, access: 'responder' } as const;

const seen = z.coerce.number().int().min(0).optional().describe('How many occurrences you have seen');
const unseenProblem = 'The card has more occurrences than you have seen';

export const triageRoutes = {
  read: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/read',
    summary: 'Mark a card read',
    query: { seen },
    problems: { 409: unseenProblem },
  }),
  unread: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/unread',
    summary: 'Mark a card unread',
  }),
  archive: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/archive',
    summary: 'Archive a card, which also reads and wakes it',
    strict: true,
    query: { seen },
    problems: { 409: unseenProblem },
  }),
  unarchive: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/unarchive',
    summary: 'Restore an archived card',
    problems: { 409: 'Another card of that group is open' },
  }),
  snooze: route({
    ...cardChangeDefaults,
    method: 'POST',
    path: '/api/v1/notifications/:id/snooze',
    summary: 'Hide a card until later, or until it fires again',
    strict: true,
    query: { seen },
    body: strictFields({ until: SentTime }),
    problems: { 400: 'The time is in the past', 409: `${unseenProblem}, or it is archived` },
  }),
  wake: route({
    ...cardChangeDefaults,
    method: 'DELETE',
    path: '/api/v1/notifications/:id/snooze',
    summary: 'End a snooze now',
  }),
  readAll: route({
    method: 'POST',
    path: '/api/v1/notifications/read-all',
    access: 'responder',
    summary: 'Mark every card that matches read',
    strict: true,
    query: filterFields,
    responses: { 204: { description: 'Done' } },
  }),
  bulk: route({
    method: 'POST',
    path: '/api/v1/notifications/bulk',
    access: 'responder',
    summary: 'Take one action on listed cards, or on all that match a filter',
    strict: true,
    body: BulkTriage,
    maxBodyBytes: MAX_BULK_BYTES,
    responses: { 200: { description: 'What changed', schema: BulkResult } },
    problems: { 400: 'The snooze would end in the past' },
  }),
} satisfies Record<TriageAction | 'readAll' | 'bulk', Route>;
