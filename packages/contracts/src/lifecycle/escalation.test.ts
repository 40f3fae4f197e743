import { expect, test } from 'vitest';
import type { StoredEscalation } from '../escalations/escalation.ts';
import { afterStepSent, newRun, nextStepOf } from './escalation.ts';

const at = (minutes: number): string => new Date(minutes * 60_000).toISOString();

function escalationOf(minutes: number[], fields: Partial<StoredEscalation> = {}): StoredEscalation {
  const steps = minutes.map((after) => ({ after: after * 60, destination: 'd', person: null, to: 'Slack' }));
  return { id: 'e', steps, repeat: 0, repeat_after: null, ...fields } as StoredEscalation;
}

/** The minutes at which the first few steps are sent, if nothing can be sent before `downUntil`. */
function schedule(escalation: StoredEscalation, downUntil = 0): number[] {
  const minutes: number[] = [];
  let run = newRun(escalation, at(0), at(0));
  for (let step; minutes.length < 6 && (step = nextStepOf(run, escalation));) {
    const minute = Math.max(downUntil, Date.parse(step.at) / 60_000);
    minutes.push(minute);
    // Every step is a second late.
    run = afterStepSent(run, escalation, at(minute + Number(minute > downUntil) / 60));
  }
  return minutes;
}

test.for([
  [[5, 15, 30], {}, [5, 15, 30]],
  [[5, 15], { repeat: 1 }, [5, 15, 20, 30]],
  [[15], { repeat: true }, [15, 30, 45, 60, 75, 90]],
  [[5, 15], { repeat: 1, repeat_after: 3600 }, [5, 15, 75, 85]],
  [[0, 10], { repeat: 1 }, [0, 10, 20, 30]],
  [[0], { repeat: 2 }, [0, 15, 30]],
] as [number[], Partial<StoredEscalation>, number[]][])(
  'steps after %j minutes with %j are sent at %j',
  ([afters, fields, minutes]) => expect(schedule(escalationOf(afters, fields))).toEqual(minutes),
);

test('after an outage, no step is left out and the steps keep their distance', () => {
  expect(schedule(escalationOf([5, 15, 30], { repeat: 1 }), 600)).toEqual([600, 610, 625, 630, 640, 655]);
});

test('an ask keeps its place when the steps change', () => {
  const first = escalationOf([5, 15]);
  const run = afterStepSent(afterStepSent(newRun(first, at(0), at(0)), first, at(5)), first, at(15));

  expect(nextStepOf(run, escalationOf([5, 15, 40]))).toMatchObject({ number: 3, at: at(40) });
  expect(nextStepOf(run, escalationOf([5]))).toBeUndefined();
});
