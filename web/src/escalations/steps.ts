import type { Escalation } from '@agent-center/contracts';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { period } from '../format/time.ts';

type Step = Escalation['steps'][number];

/** A step as its form holds it. One menu offers destinations and people, so `to` says which it is. */
export interface StepForm {
  after: string;
  to: `destination ${string}` | `person ${string}` | '';
}

export const nameOfRecipient = ({ person, to }: Step): string => (person ? shortNameOf(person) : to);

export function toStepForm({ after, destination, person }: Step): StepForm {
  return {
    after: after ? period(after) : '0m',
    to: person ? `person ${person}` : `destination ${destination}`,
  };
}

export function stepOf({ after, to }: StepForm): { after: string; destination?: string; person?: string } {
  const at = to.indexOf(' ');
  return { after, [to.slice(0, at)]: to.slice(at + 1) };
}

export function describeStep(step: Step): string {
  return `${nameOfRecipient(step)} ${step.after ? `after ${period(step.after)}` : 'at once'}`;
}

export function describeRepeat(repeat: Escalation['repeat']): string {
  if (repeat === true) return 'Until someone takes it';
  return ['Once', 'Twice'][repeat] ?? `${repeat + 1} times`;
}
