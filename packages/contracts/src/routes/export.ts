import { AuditExportRecord, CardExportRecord } from '../export/records.ts';
import { filterFields } from '../feed/feed.ts';
import { choice, Flag, line } from '../input/input.ts';
import { periodFields } from '../input/period.ts';
import { route } from './route.ts';

const commonFields = {
  ...periodFields,
  format: choice(['jsonl', 'csv']).default('jsonl'),
  separator: choice(['comma', 'semicolon'])
    .default('comma')
    .describe('For CSV. Excel expects a semicolon in regions that write a decimal comma'),
};

const exportDefaults = {
  method: 'GET',
  strict: true,
  problems: { 429: 'The caller has too many exports under way', 503: 'The replica has too many' },
} as const;

const records = {
  description:
    'One record a line, ending with the record "end". With format=csv it is text/csv, one record a row',
  contentType: 'application/x-ndjson',
};

export const exportRoutes = {
  exportCards: route({
    ...exportDefaults,
    path: '/api/v1/export/notifications',
    access: 'reader',
    summary: 'Stream cards with their occurrences and timelines, oldest first',
    query: {
      ...commonFields,
      history: Flag.default(true).describe('false leaves out occurrences and timelines'),
      ...filterFields,
      archived: Flag.optional().describe('true exports only archived cards, and false leaves them out'),
      snoozed: Flag.optional().describe('true exports only snoozed cards, and false leaves them out'),
    },
    responses: { 200: { ...records, schema: CardExportRecord } },
  }),
  exportAudit: route({
    ...exportDefaults,
    path: '/api/v1/export/audit',
    access: 'fleet-admin',
    summary: 'Stream the audit log, oldest first',
    query: {
      ...commonFields,
      fleet: filterFields.fleet.describe('Only the entries that concern this fleet'),
      action: line(100)
        .toLowerCase()
        .optional()
        .describe('Such as "agent.rotate", or "agent" for all of those'),
      by: line(300).optional().describe('"admin", a viewer\'s label or a person\'s name, in any case'),
    },
    responses: { 200: { ...records, schema: AuditExportRecord } },
  }),
};
