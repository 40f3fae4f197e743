import { type Coverage, latest, secondsBetween, uptimeBetween } from '@agent-center/contracts/lifecycle';
import { type DeadlineOwner, type FeedChange, THROTTLED_FLEETS, uptimeAfter } from '@agent-center/store';
import type { Progress } from './pipeline-progress.ts';

/** A card, an agent or a run that has not been heard from since `last_seen_at`. */
export interface Silence {
  agent_id: string;
  last_seen_at: string | null;
}

/** Reads what it takes to say, for each of these silences, how far the pipeline can vouch for it. */
export async function readCoverage(
  feed: FeedChange,
  { applied, outageEndOf }: Progress,
  owners: Map<string, DeadlineOwner>,
  silences: readonly Silence[],
): Promise<(silence: Silence, fleet: string) => Coverage> {
  const behind = new Map(applied.behind.map(({ fleet, time }) => [fleet, time]));
  const startOf = ({ agent_id, last_seen_at }: Silence): string =>
    latest(owners.get(agent_id)?.expected_since ?? applied.time, last_seen_at);
  const [earliest = applied.time] = silences.map(startOf).sort();
  const [spans, throttled] = await feed.read(uptimeAfter(earliest), THROTTLED_FLEETS);
  const throttles = new Map(throttled.map((throttle) => [throttle.fleet, throttle]));

  function throttledBetween(fleet: string, from: string, to: string): number {
    const throttle = throttles.get(fleet);
    return throttle
      ? secondsBetween(latest(from, throttle.since), throttle.until < to ? throttle.until : to)
      : 0;
  }

  return (silence, fleet) => {
    const outageEnd = outageEndOf(fleet);
    const earlierUptime = (): number => uptimeBetween(spans, fleet, startOf(silence), outageEnd);
    const queues = owners.get(silence.agent_id)?.queue_fleets ?? [fleet];
    const [appliedUntil = applied.time] = queues.flatMap((each) => behind.get(each) ?? []).sort();
    const throttledSeconds = throttledBetween(fleet, startOf(silence), outageEnd);
    return { appliedUntil, outageEnd, earlierUptime, throttledSeconds };
  };
}
