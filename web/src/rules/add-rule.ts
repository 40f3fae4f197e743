import type { AddedRule, NewRule } from '@agent-center/contracts';
import { MAX_BULK_UNDO } from '@agent-center/contracts/bulk-limits';
import { runAction } from '../api/actions.ts';
import { api } from '../api/client.ts';
import { pluralize } from '../format/numbers.ts';
import { MINUTE } from '../format/time.ts';
import { type Toast, toast } from '../ui/toasts.ts';

/** The reply comes only once the rule has been applied to every open card. */
const TIMEOUT_MS = 10 * MINUTE;

/** A rule as the form holds it, with its duration as it was typed. */
export type TypedRule = Omit<NewRule, 'snooze_for'> & { snooze_for?: string };

/** Deletes the rule first, so that it cannot act again on a card that has been put back. */
async function undoRule({ id, action, undo = [] }: AddedRule): Promise<void> {
  await api.call('DELETE /api/v1/rules/:id', { params: { id } });
  let skipped = 0;
  for (let from = 0; from < undo.length; from += MAX_BULK_UNDO) {
    const body = { action: 'undo' as const, undo: undo.slice(from, from + MAX_BULK_UNDO) };
    skipped += (await api.call('POST /api/v1/notifications/bulk', { body })).body.skipped;
  }
  // Deleting a mute has already brought its asks back, so they are skipped without being left behind.
  if (skipped === 0 || action === 'mute') toast({ message: 'Rule undone' });
  else
    toast({
      tone: 'warning',
      message: 'Rule deleted',
      detail: `${pluralize(skipped, 'card')} had changed since, and could not be put back.`,
    });
}

/** Makes the toast's button that undoes the rule. */
export type OfferUndo = (undo: () => Promise<void>) => Toast['action'];

const undoButton: OfferUndo = (undo) => ({ label: 'Undo', run: () => void undo() });

export async function addRule(rule: TypedRule, offerUndo = undoButton): Promise<void> {
  const { body: added } = await api.call('POST /api/v1/rules', {
    body: { ...rule, undoable: true },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  function undo(): Promise<void> {
    dismiss();
    return runAction('undo the rule', 'rules', () => undoRule(added));
  }
  const dismiss = toast({
    message: 'Rule added',
    detail: added.changed
      ? `${added.name}. It changed ${pluralize(added.changed, 'open card')}.`
      : added.name,
    action: added.undo || !added.changed ? offerUndo(undo) : undefined,
  });
}
