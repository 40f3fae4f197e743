import { z } from 'zod';
import { AuditEntry } from '../access/audit.ts';
import { logFields, pageOf } from '../feed/feed.ts';
import { route } from './route.ts';

const notSetUp = 'Single sign-on is not set up';

export const sessionRoutes = {
  getSignInMethods: route({
    method: 'GET',
    path: '/api/v1/session',
    access: 'public',
    summary: 'Learn how to sign in here',
    responses: {
      200: {
        description: 'All are false on an open server',
        schema: z.object({ password: z.boolean(), sso: z.boolean(), token: z.boolean() }),
      },
    },
  }),
  signIn: route({
    method: 'POST',
    path: '/api/v1/session',
    access: 'public',
    summary: 'Sign in as the admin, or with a viewer token',
    body: z
      .object({ password: z.string().optional(), token: z.string().optional().describe('A viewer token') })
      .refine(({ password, token }) => (password === undefined) !== (token === undefined), {
        path: ['password'],
        error: "Send either the admin's password, or a viewer token as token.",
      }),
    responses: { 204: { description: 'Signed in: the reply sets a cookie that lasts 30 days' } },
    problems: {
      401: 'Wrong password or token',
      409: 'A token was sent to an open server',
      429: 'Five failures within a minute',
    },
  }),
  signOut: route({
    method: 'DELETE',
    path: '/api/v1/session',
    access: 'public',
    summary: 'Sign out, on every replica',
    responses: { 204: { description: 'The cookie is void' } },
  }),
  startSignOn: route({
    method: 'GET',
    path: '/api/v1/sso/start',
    access: 'public',
    summary: 'Send a browser to the identity provider',
    query: { next: z.string().max(2000).optional().describe('The page of the dashboard to come back to') },
    responses: { 302: { description: 'To the provider' } },
    problems: { 404: notSetUp },
  }),
  finishSignOn: route({
    method: 'GET',
    path: '/api/v1/sso/callback',
    access: 'public',
    summary: 'Where the identity provider sends the browser back',
    responses: {
      302: { description: 'To the dashboard, with a cookie or with ?sso= and the reason for none' },
    },
    problems: { 404: notSetUp },
  }),
};

export const auditRoutes = {
  listAudit: route({
    method: 'GET',
    path: '/api/v1/audit',
    access: 'fleet-admin',
    summary: 'List changes to tokens, grants, deadlines, rules and destinations, newest first',
    query: logFields,
    responses: { 200: { description: 'A page of entries', schema: pageOf(AuditEntry) } },
    problems: { 400: 'The cursor is not from this list' },
  }),
};
