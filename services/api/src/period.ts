import type { Period } from '@agent-center/contracts';
import { invalid } from '@agent-center/runtime';

/** Refuses a period that holds no time, since its ends were most likely swapped. `path` leads to its fields. */
export function checkPeriod({ since, until }: Period, path = ''): void {
  if (since && until && since >= until)
    throw invalid([{ loc: `${path}until`, msg: `It must be later than since, which is ${since}.` }]);
}
