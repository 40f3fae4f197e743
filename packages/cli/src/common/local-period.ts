import type { Period } from '@agent-center/contracts';
import { boundOf } from '@agent-center/contracts/period-bound';

/** The commands print local times, so those are what people type. The server explains what is no time. */
export function localPeriod({ since, until }: Period): Period {
  const now = new Date();
  return {
    since: since && (boundOf(since, 'since', now, 'local') ?? since),
    until: until && (boundOf(until, 'until', now, 'local') ?? until),
  };
}
