import { isBlocker, type EscalationRun, type StoredEscalation } from '@agent-center/contracts';
import { afterStepSent, caughtUp, type DueStep, hasSentMore } from '@agent-center/contracts/lifecycle';
import { type AskRun, keyOf } from './choose-runs.ts';
import type { Members } from './escalating-asks.ts';
import type { SentStep } from './sent-steps.ts';

// Which of the steps that are due have to be sent, and about which asks. There is no I/O here.

export interface DueRun extends AskRun {
  card_id: string;
  step: DueStep;
}

export interface StepToSend {
  escalation: StoredEscalation;
  step: DueStep;
  card_ids: string[];
  /** Set if those asks are a blocker. */
  blocker?: { cause: string; fleets: string[] };
}

export interface StepPlan {
  toSend: StepToSend[];
  sent: SentStep[];
  /** Each due run after its step, and when that step was sent. */
  moved: Map<DueRun, { run: EscalationRun; at: string }>;
}

/** A step that was sent before the ask came is from an earlier time that this cause was waited on. */
export function isCoveredBy({ run, agent_id }: AskRun, sent: SentStep | undefined): sent is SentStep {
  return (
    !!sent && run.joined_at <= sent.sent_at && sent.lone_agent_id !== agent_id && hasSentMore(sent.run, run)
  );
}

/** Both maps are by `keyOf`. */
export function planSteps(
  due: readonly DueRun[],
  stored: ReadonlyMap<string, SentStep>,
  members: ReadonlyMap<string, Members>,
  now: string,
): StepPlan {
  const toSend: StepToSend[] = [];
  const sent = new Map<string, SentStep>();
  const moved: StepPlan['moved'] = new Map();
  // Another replica's clock can be a little ahead, and the asks that it let join were in this step too.
  const sent_at = due.reduce((at, { run }) => (run.joined_at > at ? run.joined_at : at), now);
  for (const each of due) {
    const { cause, escalation, step, card_id, agent_id } = each;
    const key = keyOf(cause, escalation.id);
    const last = sent.get(key) ?? stored.get(key);
    if (isCoveredBy(each, last)) {
      moved.set(each, { run: caughtUp(each.run, last.run), at: last.sent_at });
      continue;
    }
    const { card_ids, fleets, agents = 1, rank } = members.get(key) ?? {};
    const isShared = card_ids && fleets && isBlocker(cause, { cards: card_ids.length, agents });
    toSend.push({
      escalation,
      step,
      ...(isShared ? { card_ids, blocker: { cause, fleets } } : { card_ids: [card_id] }),
    });

    const run = afterStepSent(each.run, escalation, now);
    const lone_agent_id = isShared ? null : agent_id;
    const told = { ...run, rank: rank ?? each.rank };
    sent.set(key, { cause, escalation_id: escalation.id, run: told, sent_at, lone_agent_id });
    moved.set(each, { run, at: now });
  }
  return { toSend, sent: [...sent.values()], moved };
}
