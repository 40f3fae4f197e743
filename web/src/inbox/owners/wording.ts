import type { NextStep } from '@agent-center/contracts';
import { shortNameOf } from '@agent-center/contracts/match-name';
import { exact } from '../../format/numbers.ts';
import { duration, MINUTE } from '../../format/time.ts';

const MAX_NAMES = 3;
const LIST = new Intl.ListFormat('en');

/** "alice has", "alice and bob have", "alice, bob and 4 others have". */
export function whoHas(owners: readonly string[]): string {
  const names = owners.map(shortNameOf);
  const shown =
    names.length > MAX_NAMES
      ? [...names.slice(0, MAX_NAMES - 1), `${exact(names.length - MAX_NAMES + 1)} others`]
      : names;
  return `${LIST.format(shown)} ${names.length === 1 ? 'has' : 'have'}`;
}

/** How long until the step, for a row. */
export function timeUntil({ at }: NextStep, now: number): string {
  const ms = Date.parse(at) - now;
  if (ms <= 0) return 'due';
  return ms < MINUTE ? '<1m' : duration(ms);
}

export function describeStep(step: NextStep, now: number): string {
  const left = timeUntil(step, now);
  const when = { due: 'any moment now', '<1m': 'in under a minute' }[left] ?? `in ${left}`;
  return `Escalates to ${shortNameOf(step.to)} ${when}`;
}
