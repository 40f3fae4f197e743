import type { Filter, TriageAction } from '@agent-center/contracts';
import { statesIn } from '@agent-center/contracts/feed-query';
import type { OwnerAction } from '@agent-center/contracts/lifecycle';
import { AlarmClock, AlarmClockOff, Archive, ArchiveRestore, Check, Mail, MailOpen } from '@lucide/vue';
import type { Component } from 'vue';
import { isBlockerRow, isRead, type Row } from '../list/rows.ts';
import { OWNER_LOOKS } from '../owners/actions.ts';
import type { View } from '../views.ts';

/** What each key does, as the list of shortcuts says it. An action and its opposite share a key. */
export const TRIAGE_KEYS = {
  E: 'Archive, or in Archived restore',
  U: 'Mark read or unread',
  S: 'Snooze',
  W: 'Wake a snoozed card',
};

/** What decides which actions suit some cards. */
export interface Traits {
  hasArchived: boolean;
  hasUnarchived: boolean;
  hasSnoozed: boolean;
  hasUnread: boolean;
}

export function traitsOf(rows: readonly Row[]): Traits {
  return {
    hasArchived: rows.some((row) => !isBlockerRow(row) && row.archived_at),
    hasUnarchived: rows.some((row) => (isBlockerRow(row) ? row.cards > 0 : !row.archived_at)),
    hasSnoozed: rows.some((row) => !isBlockerRow(row) && row.snoozed_until),
    hasUnread: !rows.every(isRead),
  };
}

interface ActionLook {
  verb: string;
  done: string;
  icon: Component;
  key: keyof typeof TRIAGE_KEYS;
  /** Whether it makes sense for such cards. */
  suits(traits: Traits): boolean;
  /** Why the server would skip a card, if that is not because the card has fired again. */
  whySkipped?: string;
}

/** How the dashboard offers each action, in the order of the buttons. */
export const ACTIONS: Record<TriageAction, ActionLook> = {
  archive: {
    verb: 'Archive',
    done: 'Archived',
    icon: Archive,
    key: 'E',
    suits: ({ hasUnarchived }) => hasUnarchived,
  },
  unarchive: {
    verb: 'Restore',
    done: 'Restored',
    icon: ArchiveRestore,
    key: 'E',
    suits: ({ hasArchived }) => hasArchived,
    whySkipped: 'a newer card of the same group is open',
  },
  snooze: {
    verb: 'Snooze',
    done: 'Snoozed',
    icon: AlarmClock,
    key: 'S',
    suits: ({ hasUnarchived }) => hasUnarchived,
  },
  wake: {
    verb: 'Wake',
    done: 'Woken',
    icon: AlarmClockOff,
    key: 'W',
    suits: ({ hasSnoozed }) => hasSnoozed,
  },
  read: {
    verb: 'Mark read',
    done: 'Marked read',
    icon: MailOpen,
    key: 'U',
    suits: ({ hasUnread }) => hasUnread,
  },
  unread: {
    verb: 'Mark unread',
    done: 'Marked unread',
    icon: Mail,
    key: 'U',
    suits: ({ hasArchived, hasUnarchived, hasUnread }) => (hasArchived || hasUnarchived) && !hasUnread,
  },
};

export const LOOKS: Record<TriageAction | OwnerAction, Pick<ActionLook, 'verb' | 'done' | 'whySkipped'>> = {
  ...ACTIONS,
  ...OWNER_LOOKS,
};

/** `done` changes no card. It puts away a row that someone else has already taken out of the view. */
export type Command = TriageAction | 'done';

export interface Offer extends Pick<ActionLook, 'verb' | 'icon'> {
  command: Command;
  key?: keyof typeof TRIAGE_KEYS;
}

const DONE: Offer = { command: 'done', verb: 'Done', icon: Check, key: 'E' };

/** Someone who may not change a card can still put its row away once it has left the view. */
export const onlyDone = (offers: readonly Offer[]): Offer[] => offers.filter((offer) => offer === DONE);

/**
 * The buttons for such cards. The first, which has the key E, always takes them out of the view. If it turned
 * into its opposite, it would reopen a card that its agent resolved just before the press.
 */
export function offersFor(traits: Traits, view: View, filter: Filter): Offer[] {
  const [outward, opposite] =
    view.state === 'archived' ? (['unarchive', 'archive'] as const) : (['archive', 'unarchive'] as const);
  const offers = (Object.keys(ACTIONS) as TriageAction[])
    .filter((action) => ACTIONS[action].suits(traits))
    .map((command) => ({ command, ...ACTIONS[command] }));
  if (ACTIONS[outward].suits(traits)) return offers.filter(({ command }) => command !== opposite);
  // A list that spans states keeps an archived card, so there is no row to put away.
  const staysListed = filter.state && statesIn(filter).includes('archived');
  return [
    ...(staysListed ? [] : [DONE]),
    ...offers.map((offer) => (offer.command === opposite ? { ...offer, key: undefined } : offer)),
  ];
}
