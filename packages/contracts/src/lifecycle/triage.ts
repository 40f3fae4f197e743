import type { Card } from '../cards/card.ts';
import { archived } from './archive.ts';
import { ownerChanged, type OwnerRefusal } from './owner.ts';

export const TRIAGE_ACTIONS = ['read', 'unread', 'archive', 'unarchive', 'snooze', 'wake'] as const;
export type TriageAction = (typeof TRIAGE_ACTIONS)[number];

/** One action by one person. */
export interface Triage {
  action: TriageAction;
  /** When a snooze ends. */
  until?: string;
  by: Card['triaged_by'];
  at: string;
}

/** Why an action or an undo was not carried out. */
export type TriageRefusal = 'unseen' | 'archived' | 'group-open';
export type Refusal = TriageRefusal | OwnerRefusal;

/** The end of a snooze, whether its time came or a person ended it. */
export function woken<Any extends Card>(card: Any): Any {
  return { ...card, snoozed_until: null };
}

/** The card after the action, which is the same object if there was nothing to do. */
export function triaged<Any extends Card>(card: Any, { action, until, by, at }: Triage): Any | TriageRefusal {
  const changed = (fields: Partial<Card>): Any => ({ ...card, ...fields, triaged_by: by });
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
      if (card.archived_at) return 'archived';
      return card.snoozed_until === until ? card : changed({ snoozed_until: until ?? null });
    case 'wake':
      return card.snoozed_until ? changed(woken(card)) : card;
  }
}

/** The fields that triage changes, and that an undo puts back. */
export type Marks = Pick<Card, 'read_at' | 'snoozed_until' | 'archived_at' | 'regressed_at'>;

export function marksOf({ read_at, snoozed_until, archived_at, regressed_at }: Marks): Marks {
  return { read_at, snoozed_until, archived_at, regressed_at };
}

/** With `owner`, it undoes a change of owner and leaves the marks alone. Without, it leaves the owner alone. */
export function undone<Any extends Card>(
  card: Any,
  { owner, ...marks }: Marks & Partial<Pick<Card, 'owner'>>,
  by: Card['triaged_by'],
): Any | TriageRefusal {
  if (owner !== undefined) {
    const next = ownerChanged(card, { owner, by, take_over: true, at: card.taken_at ?? card.last_seen_at });
    return typeof next === 'string' ? 'unseen' : next;
  }
  if (marks.archived_at && marks.snoozed_until) return 'archived';
  const isAlreadySo = JSON.stringify(marksOf(card)) === JSON.stringify(marksOf(marks));
  return isAlreadySo ? card : { ...card, ...marksOf(marks), triaged_by: by };
}
