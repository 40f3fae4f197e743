import type { EscalationRun, StoredEscalation } from '@agent-center/contracts';
import { nextStepOf } from '@agent-center/contracts/lifecycle';
import { describe, expect, test } from 'vitest';
import { type AskRun, type EscalatingCard, keyOf, ownRunsOf, shareRuns } from './choose-runs.ts';
import type { Members } from './escalating-asks.ts';
import { EscalationIndex } from './escalation-index.ts';
import { type DueRun, planSteps } from './plan-steps.ts';
import type { SentStep } from './sent-steps.ts';

const at = (minutes: number): string => new Date(minutes * 60_000).toISOString();

const escalation = {
  id: 'e',
  match: {},
  min_priority: 'min',
  steps: [5, 15].map((minutes) => ({ after: minutes * 60, destination: 'd', person: null, to: 'Slack' })),
  repeat: 0,
  created_at: at(0),
} as StoredEscalation;

function runOf(fields: Partial<EscalationRun> = {}): EscalationRun {
  return {
    id: 'e',
    round: 0,
    sent: 0,
    from: at(0),
    due_at: null,
    joined_at: at(0),
    own_from: null,
    ...fields,
  };
}

function askOf(cause: string, agent_id: string, run: Partial<EscalationRun> = {}): AskRun {
  return { cause, agent_id, escalation, run: runOf(run), rank: 2, isJoining: true };
}

describe('an ask that gets another cause', () => {
  function runAfterMoving(cause: string, held: Partial<EscalationRun>): EscalationRun | undefined {
    const escalation_runs = { cause: 'named.vault', runs: [runOf(held)] };
    const card = { category: 'attention', priority: 'high', cause, escalation_runs } as EscalatingCard;
    return ownRunsOf(card, new EscalationIndex([escalation]), at(30), at(30))[0]?.run;
  }

  test('keeps a run of its own', () => {
    expect(runAfterMoving('words.new', { sent: 1 })).toMatchObject({
      sent: 1,
      from: at(0),
      joined_at: at(30),
    });
  });

  test("leaves its blocker's run behind, unless that blocker was merged", () => {
    const shared = { sent: 2, own_from: at(20) };
    expect(runAfterMoving('words.new', shared)).toMatchObject({ sent: 0, from: at(20) });
    expect(runAfterMoving('merged.1', shared)).toMatchObject({ sent: 2, from: at(0) });
  });
});

describe('asks that join a cause', () => {
  function sentAfterJoining(asks: AskRun[], peer?: Partial<EscalationRun>): number[] {
    const stored = { run: runOf(peer), agent_id: 'a', is_blocker: false, sent_rank: 2 };
    shareRuns(asks, new Map(peer ? asks.map(({ cause }) => [keyOf(cause, 'e'), stored]) : []));
    return asks.map(({ run }) => run.sent);
  }

  test('go on from whichever is furthest', () => {
    expect(sentAfterJoining([askOf('merged.1', 'b')], { sent: 1 })).toEqual([1]);
    expect(
      sentAfterJoining([askOf('merged.1', 'b'), askOf('merged.1', 'c', { sent: 2 })], { sent: 1 }),
    ).toEqual([2, 2]);
  });

  test("share nothing with their own agent's ask of the same words, which is no blocker", () => {
    expect(sentAfterJoining([askOf('words.1', 'a')], { sent: 1 })).toEqual([0]);
    expect(sentAfterJoining([askOf('words.1', 'b'), askOf('words.1', 'a')], { sent: 1 })).toEqual([1, 1]);
  });

  test('start again after a release, if the rest of the blocker is past its last step', () => {
    const released = (): AskRun[] => [{ ...askOf('named.1', 'b'), isResuming: true }];
    expect(sentAfterJoining(released(), { sent: 1 })).toEqual([1]);
    expect(sentAfterJoining(released(), { sent: 2 })).toEqual([0]);
  });

  test('start again if they are more urgent than a blocker that is past its last step', () => {
    const joining = (): AskRun[] => [askOf('named.1', 'b'), { ...askOf('named.1', 'c'), rank: 4 }];
    expect(sentAfterJoining(joining(), { sent: 1 })).toEqual([1, 1]);
    expect(sentAfterJoining(joining(), { sent: 2 })).toEqual([2, 0]);
  });
});

describe('due steps', () => {
  function sentAbout(asks: AskRun[], agents: number, earlier?: Partial<SentStep>): string[][] {
    const due = asks.map(
      (ask, id) => ({ ...ask, card_id: `${id}`, step: nextStepOf(ask.run, escalation) }) as DueRun,
    );
    const key = keyOf(asks[0]?.cause ?? '', 'e');
    const members = { card_ids: ['0', '1', '2'], fleets: ['prod'], agents } as Members;
    const stored = new Map(earlier ? [[key, { run: runOf({ sent: 1 }), ...earlier } as SentStep]] : []);
    const { toSend, moved } = planSteps(due, stored, new Map([[key, members]]), at(5));
    expect(due.map((each) => moved.get(each)?.run.sent)).toEqual(due.map(() => 1));
    return toSend.map(({ card_ids }) => card_ids);
  }

  test('are sent once for a blocker, about all of its asks', () => {
    expect(sentAbout([askOf('words.1', 'a'), askOf('words.1', 'b')], 2)).toEqual([['0', '1', '2']]);
    expect(sentAbout([askOf('words.1', 'c')], 3, { sent_at: at(5) })).toEqual([]);
  });

  test("are sent for each of one agent's asks that only share their words", () => {
    expect(sentAbout([askOf('words.1', 'a'), askOf('words.1', 'a')], 1)).toEqual([['0'], ['1']]);
  });

  test('are sent again for a blocker that has cleared and come back', () => {
    expect(sentAbout([askOf('named.1', 'a', { joined_at: at(2) })], 3, { sent_at: at(1) })).toHaveLength(1);
  });
});
