import { z } from 'zod';
import { FleetName } from '../access/credentials.ts';
import { Assignee } from '../access/people.ts';
import { route } from './route.ts';

export const peopleRoutes = {
  listAssignees: route({
    method: 'GET',
    path: '/api/v1/assignees',
    access: 'responder',
    summary: 'List the people who can be given an ask',
    query: { fleet: FleetName.optional().describe('Left out, any fleet in which you are a responder') },
    responses: {
      200: {
        description: 'The responders and admins there, by name',
        schema: z.object({ items: z.array(Assignee) }),
      },
    },
  }),
};
