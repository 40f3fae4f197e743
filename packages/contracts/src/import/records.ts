import { z } from 'zod';
import { FleetName } from '../access/credentials.ts';
import { line, SentTime, storable } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';

// The "Old" schemas describe records that the Python Agent Center 0.2 stored. Each keeps its old id, so
// importing it twice changes nothing.

export const MAX_IMPORT_ITEMS = 500;
export const MAX_IMPORT_BYTES = 2 * 1024 * 1024;

const OldId = z
  .string()
  .regex(/^[0-9a-f]{32}$/, 'Send 32 hexadecimal digits.')
  .transform((hex) => hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
const OldTime = SentTime.refine((time) => time >= '1970', 'Send a time from 1970 on.');

const OldCredential = z.object({
  id: OldId,
  name: line(120).transform((name) => name.normalize().replace(/\p{Cc}+/gu, ' ')),
  token_hash: z
    .string()
    .regex(/^[0-9a-f]{64}$/, 'Send a SHA-256 in hexadecimal, or null.')
    .nullable()
    .describe('SHA-256 of its token; null if that was revoked'),
  created_at: OldTime,
  last_seen_at: OldTime.nullish(),
});
export type OldCredential = z.output<typeof OldCredential>;

const credentials = z.array(OldCredential).max(MAX_IMPORT_ITEMS);
export const OldAgents = strictFields({ items: credentials, fleet: FleetName.default('default') });
export const OldViewers = strictFields({ items: credentials });

export const ImportedCredential = z.object({
  name: z.string().describe('Its name here'),
  result: z.enum(['added', 'renamed', 'unchanged']).describe('"renamed" if another had its name'),
});
export type ImportedCredential = z.infer<typeof ImportedCredential>;

const OldKey = z.string().overwrite(storable).max(200);
const Count = z.int().min(1).max(1e12);

/** A card's final state, with the next chunk of its history. A long history is sent as several of these. */
export const OldCard = z.object({
  id: OldId,
  agent_id: OldId,
  post: z.unknown(),
  first_seen_at: OldTime,
  last_seen_at: OldTime,
  waiting_since: OldTime.nullish(),
  read_at: OldTime.nullish(),
  snoozed_until: OldTime.nullish(),
  archived_at: OldTime.nullish(),
  /** How many times the card had fired by the end of this chunk. */
  occurrences: Count,
  history: z
    .array(z.object({ seen_at: OldTime, idempotency_key: OldKey.nullish(), post: z.unknown() }))
    .max(MAX_IMPORT_ITEMS),
});
export type OldCard = z.output<typeof OldCard>;

export const ImportedCard = z.object({
  result: z.enum(['added', 'updated', 'folded', 'superseded', 'unchanged', 'expired', 'refused']),
  occurrences: z.int().describe('How many this call added'),
  reason: z.string().optional().describe('Why it was refused'),
});
export type ImportedCard = z.infer<typeof ImportedCard>;
