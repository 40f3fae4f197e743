import type { Card } from '../cards/card.ts';
import type { StoredCard } from '../cards/fields.ts';
import type { NextStep } from '../cards/next-step.ts';
import { stateOf } from '../cards/state.ts';
import type { StoredEscalation, StoredStep } from '../escalations/escalation.ts';
import type { EscalationRun } from '../escalations/run.ts';
import { secondsAfter } from './time.ts';

/** For an escalation that repeats, names no interval and has all of its steps at the start. */
const DEFAULT_REPEAT_SECONDS = 900;

/** A step is always a moment late, which must not add up from step to step. */
const ON_TIME_SECONDS = 2;

export type Escalatable = Pick<Card, 'category' | 'archived_at' | 'snoozed_until' | 'owner' | 'rule'>;

/** Whether it is an open ask that nobody has taken or muted. Reading makes no difference. */
export function canEscalate(card: Escalatable): boolean {
  return (
    card.category === 'attention' && stateOf(card) === 'open' && !card.owner && card.rule?.action !== 'mute'
  );
}

type Position = Pick<EscalationRun, 'round' | 'sent' | 'from'>;

/** After the last step, that is the start of the next round, if there is one. */
function beforeNextStep(run: Position, { steps, repeat, repeat_after }: StoredEscalation): Position {
  if (run.sent < steps.length || (repeat !== true && run.round >= repeat)) return run;
  const afters = steps.map(({ after }) => after);
  const pause = repeat_after ?? afters.find(Boolean) ?? DEFAULT_REPEAT_SECONDS;
  const length = Math.max(...afters) + pause - Math.min(...afters);
  return { round: run.round + 1, sent: 0, from: secondsAfter(run.from, length) };
}

export interface DueStep extends StoredStep {
  /** From 1. */
  number: number;
  at: string;
}

/** It is worked out from the escalation as it is now, so a change to the steps applies to asks that already wait. */
export function nextStepOf(run: Position, escalation: StoredEscalation): DueStep | undefined {
  const { sent, from } = beforeNextStep(run, escalation);
  const step = escalation.steps[sent];
  return step && { ...step, number: sent + 1, at: secondsAfter(from, step.after) };
}

export function newRun({ id }: StoredEscalation, from: string, now: string): EscalationRun {
  return { id, round: 0, sent: 0, from, due_at: null, joined_at: now, own_from: null };
}

/** A late step puts off the later ones by as much, so that an outage does not end with all of them at once. */
export function afterStepSent(run: EscalationRun, escalation: StoredEscalation, now: string): EscalationRun {
  const { round, sent, from } = beforeNextStep(run, escalation);
  const lateness = (Date.parse(now) - Date.parse(nextStepOf(run, escalation)?.at ?? now)) / 1000;
  return {
    ...run,
    round,
    sent: sent + 1,
    from: secondsAfter(from, lateness > ON_TIME_SECONDS ? lateness : 0),
  };
}

export function hasSentMore(run: Position, other: Position): boolean {
  return (run.round - other.round || run.sent - other.sent) > 0;
}

export function isAhead(run: Position, other: Position): boolean {
  return hasSentMore(run, other) || (!hasSentMore(other, run) && run.from < other.from);
}

/** The run of an ask that goes on from where its blocker is. */
export function caughtUp(own: EscalationRun, { round, sent, from }: Position): EscalationRun {
  return { ...own, round, sent, from };
}

export type EscalationFields = Pick<StoredCard, 'escalation' | 'escalation_runs'>;

export const NOT_ESCALATING: EscalationFields = { escalation: null, escalation_runs: null };

export interface RunOfEscalation {
  run: EscalationRun;
  escalation: StoredEscalation;
}

/** What an ask stores of its runs. Of several escalations, it shows the step that comes first. */
export function escalationFieldsOf(cause: string, entries: readonly RunOfEscalation[]): EscalationFields {
  if (entries.length === 0) return NOT_ESCALATING;
  let first: NextStep | null = null;
  const runs: EscalationRun[] = [];
  for (const { run, escalation } of entries) {
    const { id, name, steps } = escalation;
    const next = nextStepOf(run, escalation);
    if (next && (first === null || next.at < first.at))
      first = { id, name, step: next.number, steps: steps.length, to: next.to, at: next.at };
    runs.push({ ...run, due_at: next?.at ?? null });
  }
  return { escalation: first, escalation_runs: { cause, runs } };
}
