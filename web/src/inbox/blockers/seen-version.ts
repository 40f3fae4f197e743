import type { Blocker } from '@agent-center/contracts';

type Figures = Pick<Blocker, 'version' | 'cards' | 'unread' | 'last_seen_at'>;

/**
 * The version to send with an action on a blocker. Marking cards read raises their versions, so the version on
 * screen would skip the very cards that the person has just opened. The latest one is used instead, but only if
 * no card has joined or fired since the person looked.
 */
export function seenVersion(seen: Figures, latest: Figures): number {
  const hasNews =
    latest.last_seen_at > seen.last_seen_at || latest.cards > seen.cards || latest.unread > seen.unread;
  return hasNews ? seen.version : latest.version;
}
