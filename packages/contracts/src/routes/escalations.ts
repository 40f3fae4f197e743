import { z } from 'zod';
import {
  Escalation,
  EscalationChange,
  MAX_ESCALATIONS_PER_FLEET,
  NewEscalation,
} from '../escalations/escalation.ts';
import { filterFields } from '../feed/feed.ts';
import { route, Segment } from './route.ts';

const params = { id: Segment };
const theEscalation = { description: 'The escalation', schema: Escalation };
const problems = { 409: `The fleet has ${MAX_ESCALATIONS_PER_FLEET} escalations` };

export const escalationRoutes = {
  listEscalations: route({
    method: 'GET',
    path: '/api/v1/escalations',
    access: 'fleet-admin',
    summary: 'List the escalations of the fleets that you administer, oldest first',
    query: { fleet: filterFields.fleet },
    responses: { 200: { description: 'The escalations', schema: z.object({ items: z.array(Escalation) }) } },
  }),
  addEscalation: route({
    method: 'POST',
    path: '/api/v1/escalations',
    access: 'fleet-admin',
    summary: 'Send the asks that nobody takes to one destination or person after another',
    strict: true,
    body: NewEscalation,
    responses: { 201: theEscalation },
    problems,
  }),
  changeEscalation: route({
    method: 'PATCH',
    path: '/api/v1/escalations/:id',
    access: 'fleet-admin',
    summary: 'Change an escalation. Asks that it already applies to keep their place in it',
    strict: true,
    params,
    body: EscalationChange,
    responses: { 200: theEscalation },
    problems,
  }),
  deleteEscalation: route({
    method: 'DELETE',
    path: '/api/v1/escalations/:id',
    access: 'fleet-admin',
    summary: 'Delete an escalation. No further step of it is sent',
    params,
    responses: { 204: { description: 'Deleted' } },
  }),
};
