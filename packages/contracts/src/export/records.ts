import { z } from 'zod';
import { AuditEntry } from '../access/audit.ts';
import { Card, Occurrence } from '../cards/card.ts';
import { Time } from '../input/input.ts';
import { Metadata } from '../posting/metadata.ts';
import { TimelineEntry } from '../timeline/entry.ts';

// An export is a series of flat records. A card's history follows it and is not nested in it, so that no record is
// large, however often the card has fired.

const ofCard = { card_id: z.string(), fleet: z.string(), agent_slug: z.string() };

const EndRecord = z
  .object({
    record: z.literal('end'),
    since: Time.nullable(),
    until: Time.nullable().describe('The first moment that is not in the range'),
    counts: z.record(z.string(), z.int()).describe('How many records of each kind came before'),
  })
  .meta({ id: 'ExportEnd', description: 'The last record. An export that lacks it was cut short' });
export type EndRecord = z.infer<typeof EndRecord>;

export const CardExportRecord = z
  .union([
    Card.extend({ record: z.literal('card'), metadata: Metadata }),
    Occurrence.extend({ record: z.literal('occurrence'), ...ofCard }),
    TimelineEntry.and(z.object({ record: z.literal('timeline'), ...ofCard })),
    EndRecord,
  ])
  .meta({ id: 'CardExportRecord' });
export type CardExportRecord = z.infer<typeof CardExportRecord>;

export const AuditExportRecord = z
  .union([AuditEntry.extend({ record: z.literal('audit') }), EndRecord])
  .meta({ id: 'AuditExportRecord' });
export type AuditExportRecord = z.infer<typeof AuditExportRecord>;

export type ExportRecord = CardExportRecord | AuditExportRecord;
