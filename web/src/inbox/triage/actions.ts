import type { TriageAction } from '@agent-center/contracts';
import { AlarmClock, AlarmClockOff, Archive, ArchiveRestore, Mail, MailOpen } from '@lucide/vue';
import type { Component } from 'vue';
import { countCards, isBlockerRow, isRead, type Row } from '../list/rows.ts';

/** What each key does, as the list of shortcuts says it. An action and its opposite share a key. */
export const TRIAGE_KEYS = {
  E: 'Archive or restore',
  U: 'Mark read or unread',
  S: 'Snooze',
  W: 'Wake a snoozed card',
};

interface ActionLook {
  verb: string;
  done: string;
  icon: Component;
  key: keyof typeof TRIAGE_KEYS;
  /** Whether it makes sense for these rows. Of the actions that share a key, at most one does. */
  suits(rows: readonly Row[]): boolean;
  /** Why the server would skip a card, if that is not because the card has fired again. */
  whySkipped?: string;
}

const areArchived = (rows: readonly Row[]): boolean =>
  rows.every((row) => !isBlockerRow(row) && row.archived_at);
const areRead = (rows: readonly Row[]): boolean => rows.every(isRead);

/** How the dashboard offers each action, in the order of the buttons. */
export const ACTIONS: Record<TriageAction, ActionLook> = {
  archive: {
    verb: 'Archive',
    done: 'Archived',
    icon: Archive,
    key: 'E',
    suits: (rows) => !areArchived(rows),
  },
  unarchive: {
    verb: 'Restore',
    done: 'Restored',
    icon: ArchiveRestore,
    key: 'E',
    suits: areArchived,
    whySkipped: 'a newer card of the same group is open',
  },
  snooze: {
    verb: 'Snooze',
    done: 'Snoozed',
    icon: AlarmClock,
    key: 'S',
    suits: (rows) => !areArchived(rows),
  },
  wake: {
    verb: 'Wake',
    done: 'Woken',
    icon: AlarmClockOff,
    key: 'W',
    suits: (rows) => rows.some((row) => !isBlockerRow(row) && row.snoozed_until),
  },
  read: {
    verb: 'Mark read',
    done: 'Marked read',
    icon: MailOpen,
    key: 'U',
    suits: (rows) => !areRead(rows),
  },
  unread: { verb: 'Mark unread', done: 'Marked unread', icon: Mail, key: 'U', suits: areRead },
};

export function actionsFor(rows: readonly Row[]): TriageAction[] {
  const all = Object.keys(ACTIONS) as TriageAction[];
  return countCards(rows) === 0 ? [] : all.filter((action) => ACTIONS[action].suits(rows));
}
