import { Digest } from '../digest/digest.ts';
import { filterFields } from '../feed/feed.ts';
import { periodFields } from '../input/period.ts';
import { Ping } from '../pings/ping.ts';
import { route, Segment } from './route.ts';

const problems = { 422: 'until is not after since' };

export const digestRoutes = {
  getDigest: route({
    method: 'GET',
    path: '/api/v1/digest',
    access: 'reader',
    summary: 'Sum up a period: what waits, what came and was settled, failed runs, and what is new or loud',
    description: 'The period ends now and is 24 hours long, unless until and since say otherwise.',
    query: { ...periodFields, fleet: filterFields.fleet },
    responses: { 200: { description: 'The digest', schema: Digest } },
    problems,
  }),
  sendDigest: route({
    method: 'POST',
    path: '/api/v1/destinations/:id/digest',
    access: 'fleet-admin',
    summary: 'Send a digest to a destination now',
    description: 'With no since, it covers the time since the last scheduled one. The schedule is not moved.',
    strict: true,
    params: { id: Segment },
    query: periodFields,
    responses: { 200: { description: 'The ping, once it was tried or ten seconds passed', schema: Ping } },
    problems: { ...problems, 409: 'The destination is PagerDuty, which takes no digests' },
  }),
};
