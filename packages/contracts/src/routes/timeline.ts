import { z } from 'zod';
import { filterFields, pageOf, pagingFields } from '../feed/feed.ts';
import { choice, line } from '../input/input.ts';
import { periodFields } from '../input/period.ts';
import { strictFields } from '../input/strict-fields.ts';
import { TimelineEntry } from '../timeline/entry.ts';
import { MAX_NOTE_LENGTH, MAX_NOTES, NOTE_RETRY_MINUTES } from '../timeline/limits.ts';
import { warnings } from './ingest.ts';
import { route, Segment } from './route.ts';

const text = line(MAX_NOTE_LENGTH)
  .overwrite((note) => note.replace(/\r\n?/g, '\n'))
  .describe('Markdown. People read it, and no agent does');
const fleet = filterFields.fleet.describe("Only this fleet's part");
const SavedNote = TimelineEntry.and(z.object({ warnings }));
const timelineFields = {
  ...periodFields,
  order: choice(['oldest', 'newest']).default('oldest').describe('Which entry comes first'),
  ...pagingFields,
};

const timelineDefaults = {
  method: 'GET',
  access: 'reader',
  params: { id: Segment },
  responses: { 200: { description: 'A page of entries', schema: pageOf(TimelineEntry) } },
  problems: { 400: 'The cursor is not from this list in this order' },
} as const;

const noteDefaults = {
  method: 'POST',
  access: 'responder',
  strict: true,
  params: { id: Segment },
  responses: {
    201: { description: 'The note', schema: SavedNote },
    200: {
      description: `Your last note there, which says the same and is under ${NOTE_RETRY_MINUTES} minutes old`,
      schema: SavedNote,
    },
  },
  problems: { 409: `It has ${MAX_NOTES} notes already` },
} as const;

export const timelineRoutes = {
  getTimeline: route({
    ...timelineDefaults,
    path: '/api/v1/notifications/:id/timeline',
    summary: 'List what happened to a card, and who did it',
    query: timelineFields,
  }),
  addNote: route({
    ...noteDefaults,
    path: '/api/v1/notifications/:id/notes',
    summary: 'Leave a note on a card',
    body: strictFields({ text }),
  }),
  getBlockerTimeline: route({
    ...timelineDefaults,
    path: '/api/v1/blockers/:id/timeline',
    summary: 'List what happened to a blocker and its asks, and who did it',
    query: { fleet, ...timelineFields },
  }),
  addBlockerNote: route({
    ...noteDefaults,
    path: '/api/v1/blockers/:id/notes',
    summary: 'Leave a note on a blocker, which shows on each of its asks',
    body: strictFields({ text, fleet }, { neverBlank: ['fleet'] }),
  }),
};
