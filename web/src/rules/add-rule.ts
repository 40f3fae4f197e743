import { withoutTimeLimit } from '@agent-center/client/core';
import type { AddedRule, NewRule, Rule } from '@agent-center/contracts';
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

const outcomeOf = ({ name, changed }: AddedRule): string =>
  changed ? `${name}. It changed ${pluralize(changed, 'open card')}.` : name;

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
    detail: outcomeOf(added),
    action: added.undo || !added.changed ? offerUndo(undo) : undefined,
  });
}

export async function changeRule(
  stored: Rule,
  { name = '', until, snooze_for, ...rest }: TypedRule,
): Promise<void> {
  const body = {
    ...rest,
    // A name that was made from the rule follows it, unless it is sent.
    name: name === stored.name ? undefined : name.trim() || null,
    until: until ?? null,
    snooze_for: snooze_for?.trim() || null,
  };
  const input = { params: { id: stored.id }, body, signal: withoutTimeLimit(undefined) };
  const { body: changed } = await api.call('PATCH /api/v1/rules/:id', input);
  toast({ message: 'Rule saved', detail: outcomeOf(changed) });
}
