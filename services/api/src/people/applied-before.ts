import type { MessageQueue } from '@agent-center/runtime/queue';
import { allows, type Grant } from '@agent-center/store';

/** Allows for a post that ingest has dated and not yet queued, and for clocks that differ. */
export const IN_FLIGHT_MS = 30_000;

type OldestJobs = Awaited<ReturnType<MessageQueue['oldestJobs']>>;

/** A time before which every post in these fleets has been applied. */
export function appliedBefore({ ofAnyFleet, byFleet }: OldestJobs, grant: Grant, now: number): Date {
  const queuedAt = [...byFleet].flatMap(([fleet, at]) => (allows(grant, fleet) ? at : []));
  return new Date(Math.min(now, ofAnyFleet, ...queuedAt) - IN_FLIGHT_MS);
}
