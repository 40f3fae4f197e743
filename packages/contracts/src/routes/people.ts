import { z } from 'zod';
import { FleetName } from '../access/credentials.ts';
import { Assignee, PersonSummary, SignedOut } from '../access/people.ts';
import { route, Segment } from './route.ts';

export const peopleRoutes = {
  listPeople: route({
    method: 'GET',
    path: '/api/v1/people',
    access: 'admin',
    summary: 'List the admin, the viewers and everyone who has signed on',
    responses: {
      200: { description: 'The people, by name', schema: z.object({ items: z.array(PersonSummary) }) },
    },
  }),
  signOutPerson: route({
    method: 'POST',
    path: '/api/v1/people/:name/sign-out',
    access: 'admin',
    summary: "End a person's sessions, streams and devices, and release their asks",
    description:
      "A viewer's token is revoked too. Someone who uses single sign-on can sign on again unless the provider refuses them.",
    strict: true,
    params: { name: Segment },
    responses: { 200: { description: 'What was ended', schema: SignedOut } },
    problems: { 409: 'The name could mean several people' },
  }),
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
