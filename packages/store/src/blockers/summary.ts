import { type Blocker, type Card, kindOf, PRIORITIES } from '@agent-center/contracts';
import type { OwnerShare } from '../owners/owned-asks.ts';
import { type AskText, titleOfCause } from './cause.ts';
import { areBlocker, idOf, type Part, sumOf } from './parts.ts';

/** The ask of a cause that has waited longest, and the title of the one that came last. */
export interface OldestAsk extends AskText, Pick<Card, 'fleet'> {
  /** @neverNull It is one of the given causes. */
  cause: string;
  /** @neverNull A card gets this time when it becomes an ask. */
  waiting_since: string;
  newest_title: string;
}

function reasonFor({ cause, blocked_on }: OldestAsk): Blocker['reason'] {
  const kind = kindOf(cause);
  if (kind === 'merged' || kind === 'detached') return 'merged';
  return blocked_on ? 'named' : kind;
}

/** What a reader of these parts sees of their cause. It is undefined if they are no blocker. */
export function summaryOf(
  parts: readonly Part[],
  oldest: OldestAsk,
  { owners, notes, escalation }: Pick<Blocker, 'notes' | 'escalation'> & { owners: readonly OwnerShare[] },
): Blocker | undefined {
  if (!areBlocker(parts)) return undefined;
  const { cause, fleet, waiting_since, newest_title } = oldest;
  const waiting = parts.filter(({ cards }) => cards > 0);
  const isHeld = (_: string, rank: number): boolean => waiting.some(({ priorities }) => priorities[rank]);
  return {
    id: String(idOf(parts) ?? cause),
    cause,
    title: titleOfCause(oldest, [newest_title]),
    reason: reasonFor(oldest),
    fleet,
    fleets: waiting.length,
    agents: sumOf(parts, 'agents'),
    cards: sumOf(parts, 'cards'),
    unread: sumOf(parts, 'unread'),
    resolved: sumOf(parts, 'resolved'),
    owner: owners[0]?.owner ?? null,
    unowned: Math.max(
      0,
      owners.reduce((rest, { cards }) => rest - cards, sumOf(parts, 'cards')),
    ),
    notes,
    escalation,
    priority: PRIORITIES.findLast(isHeld) ?? 'normal',
    waiting_since,
    last_seen_at: waiting.reduce((last, part) => (part.last_seen_at > last ? part.last_seen_at : last), ''),
    version: Math.max(...waiting.map(({ version }) => version)),
  };
}
