import { z } from 'zod';
import { pageOf, pagingFields } from '../feed/feed.ts';
import { QueueStatus, SetAside } from '../posting/queue.ts';
import { route, Segment } from './route.ts';

const prune = {
  path: '/api/v1/prune',
  access: 'full-responder',
  responses: { 200: { description: 'How many cards were deleted', schema: z.object({ deleted: z.int() }) } },
} as const;

export const operationRoutes = {
  health: route({
    method: 'GET',
    path: '/api/v1/healthz',
    access: 'public',
    summary: 'Check that the API is up',
    responses: { 200: { description: 'It is', schema: z.object({ status: z.literal('ok') }) } },
  }),
  prune: route({ ...prune, method: 'POST', summary: 'Delete what is older than the retention' }),
  pruneByGet: route({
    ...prune,
    method: 'GET',
    summary: 'Prune, for schedulers that only send GET',
    unsafe: true,
  }),
  getQueue: route({
    method: 'GET',
    path: '/api/v1/queue',
    access: 'full-reader',
    summary: 'See how far behind the workers are',
    responses: { 200: { description: 'The state of the queue', schema: QueueStatus } },
  }),
  listSetAside: route({
    method: 'GET',
    path: '/api/v1/queue/set-aside',
    access: 'admin',
    summary: 'List the messages that could not be applied, oldest first',
    query: pagingFields,
    responses: { 200: { description: 'A page of messages', schema: pageOf(SetAside) } },
  }),
  replaySetAside: route({
    method: 'POST',
    path: '/api/v1/queue/set-aside/:id/replay',
    access: 'admin',
    summary: 'Put a message back in the queue, out of turn',
    params: { id: Segment },
    responses: { 204: { description: 'Queued. If it fails again it is set aside again' } },
  }),
  discardSetAside: route({
    method: 'DELETE',
    path: '/api/v1/queue/set-aside/:id',
    access: 'admin',
    summary: 'Discard a message for good',
    params: { id: Segment },
    responses: { 204: { description: 'Discarded' } },
  }),
};
