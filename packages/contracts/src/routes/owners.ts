import { z } from 'zod';
import { BulkResult, ownerFields } from '../feed/bulk-triage.ts';
import { strictFields } from '../input/strict-fields.ts';
import type { OwnerAction } from '../lifecycle/owner.ts';
import { Blocker, blockerActionFields } from './blockers.ts';
import { type Route, route, Segment } from './route.ts';
import { cardChangeDefaults } from './triage.ts';

const { to, take_over } = ownerFields;

const onCard = {
  ...cardChangeDefaults,
  method: 'POST',
  strict: true,
  description: 'If the ask is in a blocker, this applies to the whole blocker.',
  problems: { 409: 'Somebody else has it, and owner says who. Or it is archived, or is not an ask' },
} as const;

const onBlocker = {
  method: 'POST',
  access: 'responder',
  params: { id: Segment },
  strict: true,
  responses: {
    200: {
      description: 'What changed',
      schema: BulkResult.omit({ items: true }).extend({
        blocker: z.union([Blocker, z.null()]).describe('As it is now. Null if it has cleared meanwhile'),
      }),
    },
  },
  problems: { 409: 'Somebody else has it, and owner says who' },
} as const;

const blockerFields = { take_over, ...blockerActionFields };
const neverBlank = ['fleet'] as const;

export const ownerRoutes = {
  take: route({
    ...onCard,
    path: '/api/v1/notifications/:id/take',
    summary: 'Become the owner of an ask',
    body: strictFields({ take_over }).optional(),
  }),
  release: route({
    ...onCard,
    path: '/api/v1/notifications/:id/release',
    summary: 'Leave an ask with no owner',
    body: strictFields({ take_over }).optional(),
  }),
  assign: route({
    ...onCard,
    path: '/api/v1/notifications/:id/assign',
    summary: 'Give an ask to a person, who is pinged',
    body: strictFields({ to, take_over }),
  }),
  takeBlocker: route({
    ...onBlocker,
    path: '/api/v1/blockers/:id/take',
    summary: 'Become the owner of a blocker',
    body: strictFields(blockerFields, { neverBlank }).optional(),
  }),
  releaseBlocker: route({
    ...onBlocker,
    path: '/api/v1/blockers/:id/release',
    summary: 'Leave a blocker with no owner',
    body: strictFields(blockerFields, { neverBlank }).optional(),
  }),
  assignBlocker: route({
    ...onBlocker,
    path: '/api/v1/blockers/:id/assign',
    summary: 'Give a blocker to a person, who is pinged once',
    body: strictFields({ to, ...blockerFields }, { neverBlank }),
  }),
} satisfies Record<OwnerAction | `${OwnerAction}Blocker`, Route>;
