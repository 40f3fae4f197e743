import { pageOf } from '../feed/feed.ts';
import { RunCounts } from '../runs/counts.ts';
import { runListFields, runOwnerFields, runStepFields } from '../runs/query.ts';
import { Run } from '../runs/run.ts';
import { RunDetail } from '../runs/step.ts';
import { route, Segment } from './route.ts';

const defaults = { method: 'GET', access: 'reader' } as const;
const badCursor = 'The cursor is not from this list in this order';

export const runRoutes = {
  listRuns: route({
    ...defaults,
    path: '/api/v1/runs',
    summary: 'List runs',
    description: 'With q, a page can be short or empty and still have a next_cursor.',
    query: runListFields,
    responses: { 200: { description: 'A page of runs', schema: pageOf(Run) } },
    problems: { 400: badCursor },
  }),
  countRuns: route({
    ...defaults,
    path: '/api/v1/runs/counts',
    summary: 'Count the current runs, and those that lately failed or were lost',
    query: runOwnerFields,
    responses: { 200: { description: 'The counts', schema: RunCounts } },
  }),
  getRun: route({
    ...defaults,
    path: '/api/v1/runs/:id',
    summary: 'Get a run with its steps',
    params: { id: Segment },
    query: runStepFields,
    responses: { 200: { description: 'The run, with a page of its steps', schema: RunDetail } },
    problems: { 400: badCursor },
  }),
};
