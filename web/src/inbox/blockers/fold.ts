import type { Blocker, Card } from '@agent-center/contracts';
import { countAgents, isBlocker, kindOf } from '@agent-center/contracts/blockers';
import { PRIORITIES } from '@agent-center/contracts/card-state';
import { blockerIdOf, type BlockerRow, type Row } from '../list/rows.ts';
import { ownerFiguresOf } from '../owners/ownership.ts';
import { isWaiting } from '../rows/status.ts';

/** What the server last said of a cause. */
export interface Answer {
  isBlocker: boolean;
  /** It is kept after the blocker ends, so that a held row keeps its title. */
  summary?: Blocker;
}

export interface FoldContext {
  answerFor(cause: string): Answer | undefined;
  /** Whether the list is sure to have every card of the cause that matches its filter. */
  hasAllOf(cause: string): boolean;
  /** The filter may leave out cards that a summary counts. */
  isNarrowed: boolean;
}

type Cards = [Card, ...Card[]];

const areBlocker = (cause: string, cards: readonly Card[]): boolean =>
  cards.length > 1 && isBlocker(cause, { cards: cards.length, agents: countAgents(cards) });

/** Stands in until the summary comes. It takes a card's words only where every card has them. */
function provisionalTitle(cause: string, { title, blocked_on }: Card): string {
  if (kindOf(cause) === 'words') return title;
  return (kindOf(cause) === 'named' && blocked_on) || 'Asks with one cause';
}

function nextStepOf(cards: readonly Card[]): Card['escalation'] {
  return cards.reduce<Card['escalation']>(
    (first, { escalation }) => (escalation && (!first || escalation.at < first.at) ? escalation : first),
    null,
  );
}

/** A row with the server's figures, which count cards that are not loaded. */
export function summarisedRow(summary: Blocker, members: Card[] = []): BlockerRow {
  return { ...summary, id: blockerIdOf(summary.cause), members, hasUnloaded: true };
}

/** A row that counts its members and nothing else. */
function countedRow(cause: string, members: Cards, summary: Blocker | undefined): BlockerRow {
  const waiting = members.filter(isWaiting);
  const counted = waiting.length > 0 ? waiting : members;
  const highest = <Value>(of: (card: Card) => Value): Value =>
    counted.map(of).reduce((most, value) => (value > most ? value : most));
  const sinceOf = (card: Card): string => card.waiting_since ?? card.last_seen_at;
  const oldest = counted.reduce((first, card) => (sinceOf(card) < sinceOf(first) ? card : first));
  const kind = kindOf(cause);
  return {
    id: blockerIdOf(cause),
    cause,
    title: summary?.title ?? provisionalTitle(cause, oldest),
    reason: summary?.reason ?? (kind === 'detached' ? 'merged' : kind),
    fleet: oldest.fleet,
    fleets: new Set(counted.map(({ fleet }) => fleet)).size,
    agents: countAgents(counted),
    cards: waiting.length,
    unread: waiting.filter(({ read_at }) => !read_at).length,
    resolved: summary?.resolved ?? 0,
    ...ownerFiguresOf(counted),
    notes: summary?.notes ?? 0,
    escalation: nextStepOf(waiting),
    priority: PRIORITIES[highest(({ priority }) => PRIORITIES.indexOf(priority))] ?? 'normal',
    waiting_since: sinceOf(oldest),
    last_seen_at: highest(({ last_seen_at }) => last_seen_at),
    version: highest(({ version }) => version),
    members,
    hasUnloaded: false,
  };
}

/** The one row that stands for these cards, or undefined if each has its own. */
function rowOf(cause: string, members: Cards, context: FoldContext): Row | undefined {
  const answer = context.answerFor(cause);
  const live = answer?.isBlocker ? answer.summary : undefined;
  const waiting = members.filter(isWaiting);
  const hasMore = live && live.cards > waiting.length;
  if (hasMore && !context.isNarrowed && !context.hasAllOf(cause)) return summarisedRow(live, members);

  // Members that have left still count here, or a held row would unfold and move the rows below it.
  if (!areBlocker(cause, members)) return undefined;
  if (waiting.length === 1) return waiting[0];
  const row = countedRow(cause, members, answer?.summary);
  return hasMore && context.isNarrowed ? { ...row, outOf: live.cards } : row;
}

/** Each blocker takes the place of its first card. */
export function foldBlockers(cards: readonly Card[], context: FoldContext): Row[] {
  const byCause = new Map<string, Cards>();
  for (const card of cards) {
    if (!card.cause) continue;
    const members = byCause.get(card.cause);
    if (members) members.push(card);
    else byCause.set(card.cause, [card]);
  }

  const folded = new Set<string>();
  return cards.flatMap((card) => {
    const { cause } = card;
    if (!cause) return card;
    if (folded.has(cause)) return [];
    const members = byCause.get(cause);
    const row = members?.[0] === card && rowOf(cause, members, context);
    if (row) folded.add(cause);
    return row || card;
  });
}
