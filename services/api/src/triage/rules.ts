import type { TriageAction, Undo } from '@agent-center/contracts';
import { archived, type Draft, type StoredCard } from '@agent-center/store';

export interface Triage {
  action: TriageAction;
  /** When a snooze ends. */
  until?: string;
  by: string;
  at: string;
}

export type Refusal = 'unseen' | 'archived' | 'group-open';

/** The card after the action; the same object if it changes nothing. */
function after(card: StoredCard, { action, until, by, at }: Triage): StoredCard {
  const changed = (fields: Partial<StoredCard>): StoredCard => ({ ...card, ...fields, triaged_by: by });
  switch (action) {
    case 'read':
      return card.read_at ? card : changed({ read_at: at, regressed_at: null });
    case 'unread':
      return card.read_at ? changed({ read_at: null }) : card;
    case 'archive':
      return card.archived_at && card.read_at ? card : archived(card, card.archived_at ?? at, by);
    case 'unarchive':
      return card.archived_at ? changed({ archived_at: null }) : card;
    case 'snooze':
      return card.snoozed_until === until ? card : changed({ snoozed_until: until ?? null });
    case 'wake':
      return card.snoozed_until ? changed({ snoozed_until: null }) : card;
  }
}

/** `seen` is how many occurrences the person had in front of them. */
export function triageCard(
  draft: Draft,
  card: StoredCard,
  triage: Triage,
  seen?: number,
): StoredCard | Refusal {
  if (seen !== undefined && card.occurrences > seen) return 'unseen';
  if (card.archived_at && triage.action === 'snooze') return 'archived';
  if (card.archived_at && triage.action === 'unarchive' && draft.openIn(card.agent_id, card.group_id))
    return 'group-open';
  const next = after(card, triage);
  return next === card ? card : draft.put(next);
}

export function undoOf(
  { id, read_at, snoozed_until, archived_at, regressed_at }: StoredCard,
  version: number,
): Undo {
  return { id, version, read_at, snoozed_until, archived_at, regressed_at };
}

/** Puts back what an action replaced, unless the card has changed since. */
export function undoCard(
  draft: Draft,
  card: StoredCard,
  { id, version, ...marks }: Undo,
  by: string,
): StoredCard | Refusal {
  if (card.version !== version) return 'unseen';
  if (marks.archived_at && marks.snoozed_until) return 'archived';
  if (card.archived_at && !marks.archived_at && draft.openIn(card.agent_id, card.group_id))
    return 'group-open';
  return draft.put({ ...card, ...marks, triaged_by: by });
}
