import {
  kindOf,
  type Matchable,
  PRIORITIES,
  type EscalationRun,
  type StoredCard,
} from '@agent-center/contracts';
import {
  caughtUp,
  type Escalatable,
  isAhead,
  newRun,
  nextStepOf,
  type RunOfEscalation,
} from '@agent-center/contracts/lifecycle';
import type { EscalationIndex } from './escalation-index.ts';

// Which runs an ask has, and how the asks of a blocker come to share one. There is no I/O here.

export type EscalatingCard = Matchable &
  Escalatable &
  Pick<StoredCard, 'id' | 'agent_id' | 'cause' | 'escalation' | 'escalation_runs'>;

export interface AskRun extends RunOfEscalation {
  agent_id: string;
  cause: string;
  /** The ask's priority, as its place in `PRIORITIES`. */
  rank: number;
  /** The run has just begun, or the ask has brought it from another cause. */
  isJoining: boolean;
  /** The ask was taken, snoozed, muted or archived until now. */
  isResuming?: boolean;
}

/** The run of some ask that already waits on a cause. */
export interface Peer {
  run: EscalationRun;
  agent_id: string;
  is_blocker: boolean;
  /** The highest priority that the cause's last step told of. Null before the first. */
  sent_rank: number | null;
}

export const keyOf = (cause: string, escalationId: string): string => `${escalationId} ${cause}`;

/**
 * The runs that an ask has by itself. It keeps them through repeats, even in other words. But a run that it only
 * shared stays with the blocker that it leaves, or a new question could start out past its last step.
 */
export function ownRunsOf(
  card: EscalatingCard,
  index: EscalationIndex,
  since: string,
  now: string,
): AskRun[] {
  const { agent_id, cause, escalation_runs: stored } = card;
  if (!cause) return [];
  return index.applyingTo(card).map((escalation) => {
    const held = stored?.runs.find(({ id }) => id === escalation.id);
    const isJoining = !held || stored?.cause !== cause;
    let run = held ?? newRun(escalation, since > escalation.created_at ? since : escalation.created_at, now);
    if (held && isJoining) {
      const from = kindOf(cause) === 'merged' ? null : held.own_from;
      run = from ? newRun(escalation, from, now) : { ...held, joined_at: now };
    }
    return { run, escalation, agent_id, cause, rank: PRIORITIES.indexOf(card.priority), isJoining };
  });
}

function isOfOneBlocker(ask: AskRun, peer: Peer): boolean {
  return kindOf(ask.cause) !== 'words' || peer.is_blocker || peer.agent_id !== ask.agent_id;
}

/** A blocker that is past its last step must not silence an ask that was released, or is more urgent than the rest. */
function startsAgain(ask: AskRun, { run, sent_rank }: Peer): boolean {
  const isNews = ask.isResuming === true || (ask.isJoining && sent_rank !== null && ask.rank > sent_rank);
  return isNews && !nextStepOf(run, ask.escalation);
}

function inherited(own: EscalationRun, shared: EscalationRun): EscalationRun {
  return { ...caughtUp(own, shared), joined_at: shared.joined_at, own_from: own.own_from ?? own.from };
}

/** Gives each joining ask the run of its blocker, unless its own is further on. The asks are changed in place. */
export function shareRuns(asks: readonly AskRun[], stored: ReadonlyMap<string, Peer>): void {
  const peers = new Map(stored);
  const furthestFirst = (a: AskRun, b: AskRun): number =>
    Number(isAhead(b.run, a.run)) - Number(isAhead(a.run, b.run));
  const joining = asks.filter(({ isJoining }) => isJoining).sort(furthestFirst);
  for (const ask of [...asks.filter(({ isJoining }) => !isJoining), ...joining]) {
    const key = keyOf(ask.cause, ask.escalation.id);
    const found = peers.get(key);
    const peer = found && startsAgain(ask, found) ? undefined : found;
    const isShared = peer !== undefined && isOfOneBlocker(ask, peer);
    if (ask.isJoining && isShared && !isAhead(ask.run, peer.run)) ask.run = inherited(ask.run, peer.run);
    const run = isShared && !isAhead(ask.run, peer.run) ? peer.run : ask.run;
    const sent_rank = found?.sent_rank ?? ask.rank;
    if (!peer || isShared) peers.set(key, { run, agent_id: ask.agent_id, is_blocker: isShared, sent_rank });
  }
}
