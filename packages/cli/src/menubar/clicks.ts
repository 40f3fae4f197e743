import type { Client } from '@agent-center/client';
import { hasRole, hasRoleAnywhere, type Roles } from '@agent-center/contracts/roles';
import { UserError } from '@agent-center/runtime/user-error';
import { isBlockerRow, type Row } from './rows.ts';

const HOUR_MS = 3_600_000;
const BLOCKER_PREFIX = 'blocker-';

type Click = { label: string } & (
  | { action: 'read' | 'archive'; hours?: never }
  | { action: 'snooze'; hours: number }
);

const CLICKS = new Map<string, Click>([
  ['read', { label: 'Mark read', action: 'read' }],
  ['archive', { label: 'Archive', action: 'archive' }],
  ['snooze-1h', { label: 'Snooze for an hour', action: 'snooze', hours: 1 }],
  ['snooze-4h', { label: 'Snooze for 4 hours', action: 'snooze', hours: 4 }],
  ['snooze-1d', { label: 'Snooze for a day', action: 'snooze', hours: 24 }],
]);

export const isUnread = (row: Row): boolean => (isBlockerRow(row) ? row.unread > 0 : !row.read_at);

function mayTriage(row: Row, roles: Roles): boolean {
  return isBlockerRow(row) ? hasRoleAnywhere(roles, 'responder') : hasRole(roles, 'responder', row.fleet);
}

/**
 * Each `argument` includes the card's count or the blocker's version as the menu showed it, so that a click cannot
 * dismiss a card that has fired or joined since.
 */
export function clicksOn(row: Row, roles?: Roles): { label: string; argument: string }[] {
  if (roles && !mayTriage(row, roles)) return [];
  const target = isBlockerRow(row)
    ? `${BLOCKER_PREFIX}${row.cause}:${row.version}`
    : `${row.id}:${row.occurrences}`;
  return [...CLICKS]
    .filter(([name]) => name !== 'read' || isUnread(row))
    .map(([name, { label }]) => ({ label, argument: `${name}:${target}` }));
}

export async function click(client: Client, argument: string): Promise<void> {
  const [, name = '', id = '', seen] = /^([\w-]+):(.+):(\d+)$/.exec(argument) ?? [];
  const chosen = CLICKS.get(name);
  if (!chosen) throw new UserError(`--click takes ACTION:CARD:OCCURRENCES, as the menu writes it.`);
  const { action, hours = 0 } = chosen;
  const until = new Date(Date.now() + hours * HOUR_MS).toISOString();
  if (id.startsWith(BLOCKER_PREFIX)) {
    const blocker = { id: id.slice(BLOCKER_PREFIX.length), version: Number(seen) };
    await client.triageBlocker(blocker, action === 'snooze' ? { action, until } : { action });
    return;
  }
  const card = { id, occurrences: Number(seen) };
  await (action === 'snooze' ? client.snooze(card, until) : client.triage(card, action));
}
