import { z } from 'zod';
import { TypedPerson } from '../access/people.ts';
import { Card } from '../cards/card.ts';
import { choice, Flag, Key, SentTime } from '../input/input.ts';
import { strictFields } from '../input/strict-fields.ts';
import { isOwnerAction, OWNER_ACTIONS } from '../lifecycle/owner.ts';
import { type Marks, TRIAGE_ACTIONS } from '../lifecycle/triage.ts';
import { MAX_CAUSES } from './blockers.ts';
import { MAX_BULK_IDS, MAX_BULK_UNDO, MAX_UNDOABLE } from './bulk-limits.ts';
import { filterFields } from './feed.ts';

const MarkTime = z.iso
  .datetime({ precision: 3 })
  .refine((time) => time >= '1970', 'Send the time as the reply gave it.')
  .nullable();

/** A card's marks, or its owner, as they were before an action changed them. */
export const Undo = z
  .object({
    id: z.string(),
    version: z.int().describe('As the action left it'),
    checksum: z
      .string()
      .optional()
      .describe('Of what the action left. Without it, a card that has another version by now is skipped'),
    read_at: MarkTime,
    snoozed_until: MarkTime,
    archived_at: MarkTime,
    regressed_at: MarkTime,
    owner: z
      .string()
      .nullable()
      .optional()
      .describe('Only after take, release or assign. Then nothing else is put back'),
  } satisfies Record<'id' | 'version' | 'checksum' | 'owner' | keyof Marks, z.ZodType>)
  .meta({ id: 'Undo' });
export type Undo = z.infer<typeof Undo>;

// The exceptions are part of the filter, so that a release which does not know them refuses the whole request.
const BulkFilter = strictFields(
  {
    ...filterFields,
    except_ids: z.array(Key).max(MAX_BULK_IDS).optional().describe('Leaves out the cards with these ids'),
    except_causes: z.array(Key).max(MAX_CAUSES).optional().describe('Leaves out the cards with these causes'),
  },
  { neverBlank: ['fleet', 'owner', 'since', 'until', 'time', 'state'] },
);
export type BulkFilter = z.output<typeof BulkFilter>;

export const ownerFields = {
  to: TypedPerson,
  take_over: Flag.optional().describe('true also acts on an ask that somebody else has'),
};

/** For a body whose `action` may be one that changes the owner. */
export function checkOwnerFields(
  { action, to, take_over }: { action: string; to?: string; take_over?: boolean },
  context: z.RefinementCtx,
): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (action === 'assign' && !to) refuse('to', 'Say who is to have it.');
  if (action !== 'assign' && to) refuse('to', 'Send this only with the action assign.');
  if (take_over && !isOwnerAction(action))
    refuse('take_over', 'Send this only with take, release or assign.');
}

export const BulkTriage = strictFields({
  action: choice([...TRIAGE_ACTIONS, ...OWNER_ACTIONS, 'undo']),
  until: SentTime.optional().describe('For snooze'),
  to: ownerFields.to.optional(),
  take_over: ownerFields.take_over,
  ids: z.array(z.string()).max(MAX_BULK_IDS).optional(),
  seen: z
    .record(z.string(), z.int())
    .optional()
    .describe('Occurrences seen, by id. A card that has more is skipped'),
  filter: BulkFilter.optional().describe("The feed's filters; {} is every open card"),
  version: z
    .int()
    .optional()
    .describe('Skip the cards that changed after this version, unless they are in seen'),
  undoable: Flag.optional().describe('true adds undo to the reply'),
  undo: z
    .array(Undo)
    .max(MAX_BULK_UNDO)
    .optional()
    .describe("For undo: some or all of an earlier reply's undo"),
})
  .refine(({ action, ids, filter }) => action === 'undo' || !ids !== !filter, {
    path: ['ids'],
    error: 'Send either ids or filter.',
  })
  .refine(({ action, undo, ids, filter }) => (action === 'undo' ? undo && !ids && !filter : !undo), {
    path: ['undo'],
    error: 'Send undo with the action undo, in place of ids or filter.',
  })
  .refine(({ action, until }) => action !== 'snooze' || until, {
    path: ['until'],
    error: 'Say when the snooze ends.',
  })
  .superRefine(checkOwnerFields);
export type BulkTriage = z.output<typeof BulkTriage>;

export const BulkResult = z.object({
  changed: z.int(),
  skipped: z
    .int()
    .describe("Cards that were unknown, had fired again, were somebody else's, or could not take the action"),
  items: z.array(Card).optional().describe('With ids or undo: those cards as they are now'),
  undo: z.array(Undo).optional().describe(`With undoable, unless more than ${MAX_UNDOABLE} cards changed`),
});
export type BulkResult = z.infer<typeof BulkResult>;
